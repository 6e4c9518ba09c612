#include "witness.h"

#include <string.h>

namespace csprop {

using detail::Header;
using detail::Replay;

WitnessCheck::WitnessCheck(const SecretPrime& prime, const Key& key, const Scheme& scheme,
                           Buffer result)
    : key_(key),
      encoding_(detail::encodingOf(scheme)),
      result_(result),
      status_(detail::encodingOf(scheme).check(key)),
      replay_(prime) {
  if (!prime.isDrawn()) {
    status_ = Status::kNoPrime;
  } else if (status_.ok() && detail::encodingOf(scheme).isPss() && result.size < key.length()) {
    status_ = Status::kNoRoom;
  }
}

void WitnessCheck::update(Bytes piece) {
  while (status_.ok() && piece.size > 0) {
    if (remaining_ == 0) {
      status_ = Status::kBadLength;
    } else {
      piece = piece.from(hasHeader_ ? readNumber(piece) : readHeader(piece));
    }
  }
}

Status WitnessCheck::finish(Bytes digest) {
  Status verdict = status_;
  if (verdict.ok() && remaining_ > 0) {
    verdict = Status::kBadLength;
  } else if (verdict.ok() && digest.size != encoding_.hash().size) {
    verdict = Status::kBadDigest;
  } else if (verdict.ok() && !holds(digest.data)) {
    verdict = Status::kMismatch;
  }
  detail::wipeStack(256);
  status_ = verdict.ok() ? Status::kMismatch : verdict;
  return verdict;
}

Status WitnessCheck::recover(Buffer digest) {
  if (status_.ok() && (!hasResult_ || encoding_.isPss())) {
    status_ = Status::kNoResult;
  }
  const Status verdict = finish({kept_, digest.size});
  if (verdict.ok()) {
    memcpy(digest.data, kept_, digest.size);
  }
  return verdict;
}

size_t WitnessCheck::readHeader(Bytes piece) {
  const size_t take = detail::smaller(piece.size, remaining_);
  memcpy(kept_ + (Header::kSize - remaining_), piece.data, take);
  remaining_ -= take;
  if (remaining_ == 0) {
    Header header;
    status_ = header.read(kept_, key_);
    if (status_.ok()) {
      hasHeader_ = true;
      hasResult_ = header.hasResult();
      remaining_ = header.numbers() * key_.length();
      status_ = encoding_.isPss() && !hasResult_ ? Status::kNoResult : replay_.start(key_, header);
    }
  }
  return take;
}

size_t WitnessCheck::readNumber(Bytes piece) {
  const size_t offset = replay_.offset();
  piece.size = detail::smaller(piece.size, key_.length() - offset);
  if (replay_.part() == Replay::Part::kResult) {
    keepResult(piece, offset);
  }
  if (!replay_.update(piece)) {
    status_ = Status::kNotBelowModulus;
  }
  remaining_ -= piece.size;
  return piece.size;
}

// PSS unmasks the start of its encoding with the end, so it needs the whole. v1.5 does not.
void WitnessCheck::keepResult(Bytes piece, size_t offset) {
  if (encoding_.isPss()) {
    memcpy(result_.data + offset, piece.data, piece.size);
    return;
  }
  const size_t digestStart = key_.length() - encoding_.hash().size;
  const size_t padding =
      offset < digestStart ? detail::smaller(piece.size, digestStart - offset) : 0;
  if (!encoding_.fitsPkcs1(key_.length(), offset, piece.first(padding))) {
    status_ = Status::kMismatch;
  } else if (padding < piece.size) {
    memcpy(kept_ + (offset + padding - digestStart), piece.data + padding, piece.size - padding);
  }
}

bool WitnessCheck::holds(const uint8_t* digest) {
  if (!hasResult_) {
    return replay_.endsAtPkcs1(encoding_.hash(), digest);
  }
  if (encoding_.isPss()) {
    // The buffer is the caller's and may have changed, so both tests read what it holds now.
    return replay_.endsAt(result_.data) && encoding_.encodesByPss(key_, result_.data, digest);
  }
  return replay_.endsAtResult() && memcmp(kept_, digest, encoding_.hash().size) == 0;
}

Status verifyWitness(const SecretPrime& prime, const Key& key, const Scheme& scheme, Bytes digest,
                     Bytes proof, Buffer result) {
  WitnessCheck check(prime, key, scheme, result);
  check.update(proof);
  return check.finish(digest);
}

}  // namespace csprop
