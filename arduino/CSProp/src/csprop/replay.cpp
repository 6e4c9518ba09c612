#include "replay.h"

#include <string.h>

#include "progress.h"

namespace csprop {
namespace detail {

Status Replay::start(const Key& key, const Header& header) {
  if (!header.hasQuotients()) {
    return Status::kNoQuotients;
  }
  if (!isSound(key, header.lowExponent)) {
    return Status::kBadLowExponent;
  }
  modulus_ = key.modulus();
  chain_ = Chain(header.lowExponent);
  hasResult_ = header.hasResult();
  reducer_.start(modulus_.size);
  reducer_.update(modulus_);
  reducer_.finish(secret_.negatedModulus);
  field_.negate(secret_.negatedModulus, secret_.negatedModulus);
  part_ = Part::kBase;
  order_ = 0;
  reducer_.start(modulus_.size);
  return Status::kOk;
}

bool Replay::update(Bytes piece) {
  const bool isBounded = part_ != Part::kQuotient;
  if (isBounded && order_ == 0) {
    order_ = memcmp(piece.data, modulus_.data + offset(), piece.size);
  }
  reducer_.update(piece);
  if (reducer_.remaining() > 0) {
    return true;
  }
  const bool isInRange = !isBounded || order_ < 0;
  finishNumber();
  order_ = 0;
  reducer_.start(modulus_.size);
  return isInRange;
}

void Replay::finishNumber() {
  reportProgress();
  if (part_ == Part::kBase) {
    reducer_.finish(secret_.base);
    secret_.x = secret_.base;
    part_ = hasResult_ ? Part::kResult : Part::kQuotient;
  } else if (part_ == Part::kResult) {
    reducer_.finish(secret_.result);
    part_ = Part::kQuotient;
  } else {
    Residue quotient;
    reducer_.finish(quotient);
    const Residue& factor = chain_.multiplies() ? secret_.base : secret_.x;
    field_.multiplyAdd(secret_.x, secret_.x, factor, quotient, secret_.negatedModulus);
    chain_.advance();
    part_ = chain_.isDone() ? Part::kEnd : Part::kQuotient;
  }
}

bool Replay::endsAt(const uint8_t* number) {
  reducer_.update({number, modulus_.size});
  reducer_.finish(secret_.result);
  return endsAtResult();
}

// Adding 1 to the last FF of 00 01 FF … FF tail gives 00 02 00 … 00 tail. So that 1 is added
// to the chain's end, and the long run of padding need not be reduced.
bool Replay::endsAtPkcs1(const Hash& hash, const uint8_t* digest) {
  const size_t tail = partsOf(hash).pkcs1Prefix.size + hash.size;
  reducer_.powerOf256(secret_.result, tail);
  field_.add(secret_.x, secret_.x, secret_.result);

  const uint8_t two[] = {2};
  reducer_.start(modulus_.size - 1);
  reducer_.update(two);
  reducer_.update({nullptr, reducer_.remaining() - tail});
  reducer_.update(partsOf(hash).pkcs1Prefix);
  reducer_.update({digest, hash.size});
  reducer_.finish(secret_.result);
  return endsAtResult();
}

}  // namespace detail
}  // namespace csprop
