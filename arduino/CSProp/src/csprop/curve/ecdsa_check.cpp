#include "ecdsa_check.h"

#include <string.h>

#include "../kernels.h"
#include "../progress.h"
#include "../proof.h"
#include "../words.h"
#include "scalar.h"

namespace csprop {
namespace {

using detail::CurveParts;
using detail::Header;
using detail::Number;

constexpr uint8_t kEcdsaFlag = 0x04;

// Turns a scalar into its distance from 0 modulo the order. Returns false if that is not short:
// cutting it down would let a gateway forge.
bool shorten(const CurveParts& curve, Number& number, bool& isNegative) {
  const size_t half = curve.words / 2;
  isNegative = !detail::isZero(number.words + half, half);
  if (isNegative) {
    csprop_sub(number.words, curve.order->words, number.words, curve.words);
  }
  return detail::isZero(number.words + half, half);
}

}  // namespace

EcdsaCheck::EcdsaCheck(const EcdsaKey& key, Bytes digest, const EcdsaSignature& signature)
    : curve_(detail::partsOf(key.curve())),
      status_(Status::kMismatch),
      remaining_(Header::kSize + 2 * curve_.size()),
      sum_(curve_) {
  status_ = detail::readClaim(key, digest, signature, sum_.key(), z_, sum_.noncePoint().x, s_);
}

void EcdsaCheck::update(Bytes piece) {
  while (status_.ok() && piece.size > 0) {
    if (remaining_ == 0) {
      status_ = Status::kBadLength;
      return;
    }
    const size_t size = part_ == Part::kHeader ? Header::kSize : curve_.size();
    const size_t take = detail::smaller(size - heldSize_, piece.size);
    remaining_ -= take;
    if (take == size) {
      status_ = read(piece.first(size));
    } else {
      memcpy(held_ + heldSize_, piece.data, take);
      heldSize_ = static_cast<uint8_t>(heldSize_ + take);
      if (heldSize_ == size) {
        heldSize_ = 0;
        status_ = read({held_, size});
      }
    }
    piece = piece.from(take);
  }
}

Status EcdsaCheck::finish() const {
  if (!status_.ok()) {
    return status_;
  }
  if (remaining_ > 0) {
    return Status::kBadLength;
  }
  return curve_.isTarget(sum_.sum()) ? Status::kOk : Status::kMismatch;
}

Status EcdsaCheck::read(Bytes field) {
  if (part_ == Part::kHeader) {
    part_ = Part::kMultiplier;
    uint8_t expected[Header::kSize];
    detail::writeEcdsaHeader(expected, curve_);
    return memcmp(field.data, expected, sizeof expected) == 0 ? Status::kOk : Status::kBadFlags;
  }
  detail::reportProgress();
  Number number;
  detail::readWords(number.words, curve_.words, field);
  if (part_ == Part::kMultiplier) {
    part_ = Part::kY;
    return start(number);
  }
  if (!curve_.isCoordinate(number)) {
    return Status::kNotBelowModulus;
  }
  if (part_ == Part::kY) {
    part_ = Part::kSlope;
    sum_.noncePoint().y = number;
    return curve_.has(sum_.noncePoint()) ? Status::kOk : Status::kMismatch;
  }
  return sum_.take(number) ? Status::kOk : Status::kMismatch;
}

// Works out v = t·s, w = t·r and g = t·z + 2^(h/2). With t = 0, every signature would pass.
__attribute__((noinline)) Status EcdsaCheck::start(const Number& multiplier) {
  if (!detail::scalar::isInRange(curve_, multiplier)) {
    return Status::kMismatch;
  }
  Number& g = z_;
  Number& v = s_;
  Number w = {};
  w.words[curve_.words / 4] = 1;
  detail::scalar::multiply(curve_, g, multiplier, z_);
  detail::scalar::add(curve_, g, g, w);
  detail::scalar::multiply(curve_, v, multiplier, s_);
  detail::scalar::multiply(curve_, w, multiplier, sum_.noncePoint().x);
  bool isNegative[2] = {};
  if (!shorten(curve_, w, isNegative[0]) || !shorten(curve_, v, isNegative[1])) {
    return Status::kMismatch;
  }
  remaining_ += curve_.size() * sum_.start(g, {w.words, isNegative[0]}, {v.words, !isNegative[1]});
  return Status::kOk;
}

Status verifyEcdsaProof(const EcdsaKey& key, Bytes digest, const EcdsaSignature& signature,
                        Bytes proof) {
  EcdsaCheck check(key, digest, signature);
  check.update(proof);
  return check.finish();
}

void detail::writeEcdsaHeader(uint8_t* out, const CurveParts& curve) {
  Header{kEcdsaFlag, curve.tlsNumber}.write(out);
}

}  // namespace csprop
