#include "ecdsa.h"

#include "../kernels.h"
#include "../progress.h"
#include "jacobian.h"
#include "naf.h"
#include "scalar.h"

namespace csprop {
namespace {

using detail::CurveParts;
using detail::Jacobian;
using detail::Number;
using detail::Point;

// Works out a·G + b·Q, with one run of doublings for both.
class Combination {
 public:
  explicit Combination(const CurveParts& curve) : curve_(curve) {}

  // For a valid signature, the sum is then R.
  __attribute__((noinline)) Status start(const EcdsaKey& key, Bytes digest,
                                         const EcdsaSignature& signature, Number& r) {
    Number z;
    Number s;
    const Status status = detail::readClaim(key, digest, signature, multiples_[0].scaled, z, r, s);
    if (status.ok()) {
      multiples_[0].z = detail::kOne;
      detail::scalar::invert(curve_, s);
      detail::scalar::multiply(curve_, z, z, s);
      detail::scalar::multiply(curve_, s, r, s);
      fixedDigits_.set(z.words, curve_.words);
      keyDigits_.set(s.words, curve_.words);
    }
    return status;
  }

  __attribute__((noinline)) void addUp(Jacobian& sum) {
    sum = multiples_[0];
    sum.twice(curve_);
    for (size_t i = 1; i < kMultiples; i++) {
      multiples_[i] = multiples_[i - 1];
      multiples_[i].add(curve_, sum, false);
    }
    sum.z = Number();
    for (size_t position = 8 * curve_.size() + 1; position-- > 0;) {
      detail::reportProgress();
      sum.twice(curve_);
      detail::Digit digit = {};
      if (fixedDigits_.take(position, digit)) {
        Point point;
        curve_.fixedMultiple(point, false, digit.index);
        sum.add(curve_, point, digit.isNegative);
      }
      if (keyDigits_.take(position, digit)) {
        sum.add(curve_, multiples_[digit.index], digit.isNegative);
      }
    }
  }

 private:
  static constexpr size_t kBits = 32 * detail::kMaxCurveWords;
  static constexpr unsigned kWindow = 4;
  static constexpr size_t kMultiples = 1U << (kWindow - 2);

  const CurveParts& curve_;
  detail::Naf<kBits, detail::kFixedWindow> fixedDigits_;
  detail::Naf<kBits, kWindow> keyDigits_;
  Jacobian multiples_[kMultiples];
};

bool hasX(const CurveParts& curve, const Jacobian& point, const Number& x) {
  Number scaled;
  curve.square(scaled, point.z);
  curve.multiply(scaled, scaled, x);
  return !curve.isZero(point.z) && curve.areEqual(scaled, point.scaled.x);
}

}  // namespace

Status verifyEcdsa(const EcdsaKey& key, Bytes digest, const EcdsaSignature& signature) {
  const CurveParts& curve = detail::partsOf(key.curve());
  Combination combination(curve);
  Number r;
  const Status status = combination.start(key, digest, signature, r);
  if (!status.ok()) {
    return status;
  }
  Jacobian sum;
  combination.addUp(sum);
  // r is x modulo the order, and the prime is a little larger than that.
  const bool holds =
      hasX(curve, sum, r) || (csprop_add(r.words, r.words, curve.order->words, curve.words) == 0 &&
                              curve.isCoordinate(r) && hasX(curve, sum, r));
  return holds ? Status::kOk : Status::kMismatch;
}

}  // namespace csprop
