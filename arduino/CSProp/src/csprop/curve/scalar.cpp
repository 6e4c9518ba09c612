#include "scalar.h"

#include "../kernels.h"
#include "../words.h"

namespace csprop {
namespace detail {
namespace scalar {
namespace {

// Takes the order off number + carry·2^bits, if that is not below it.
void trim(const CurveParts& curve, Number& number, uint32_t carry) {
  if (carry != 0 || !isBelow(number.words, curve.order->words, curve.words)) {
    csprop_sub(number.words, number.words, curve.order->words, curve.words);
  }
}

void halve(Number& number, size_t words, uint32_t top) {
  for (size_t i = words; i-- > 0;) {
    const uint32_t word = number.words[i];
    number.words[i] = word >> 1 | top << 31;
    top = word;
  }
}

// A remainder of Euclid's algorithm, and what the number must be multiplied by to give it.
struct Multiple {
  Number remainder;
  Number factor;
};

void makeOdd(const CurveParts& curve, Multiple& multiple) {
  while ((multiple.remainder.words[0] & 1) == 0) {
    halve(multiple.remainder, curve.words, 0);
    uint32_t* factor = multiple.factor.words;
    halve(multiple.factor, curve.words,
          (factor[0] & 1) == 0 ? 0 : csprop_add(factor, factor, curve.order->words, curve.words));
  }
}

}  // namespace

bool isInRange(const CurveParts& curve, const Number& number) {
  return !curve.isZero(number) && isBelow(number.words, curve.order->words, curve.words);
}

void fromDigest(const CurveParts& curve, Number& out, Bytes digest) {
  readWords(out.words, curve.words, digest.first(smaller(digest.size, curve.size())));
  trim(curve, out, 0);
}

void add(const CurveParts& curve, Number& out, const Number& a, const Number& b) {
  trim(curve, out, csprop_add(out.words, a.words, b.words, curve.words));
}

void multiply(const CurveParts& curve, Number& out, const Number& a, const Number& b) {
  uint32_t product[2 * kMaxCurveWords];
  uint32_t scratch[2 * kMaxCurveWords];
  detail::multiply(product, a.words, b.words, curve.words, scratch);
  reduce(product, curve.order->words, curve.words, 8 * curve.size(), scratch);
  copyWords(out.words, product, curve.words);
}

// The binary form of Euclid's algorithm. The order is prime, so the two remainders meet at 1.
void invert(const CurveParts& curve, Number& number) {
  Multiple both[] = {{number, kOne}, {*curve.order, {}}};
  makeOdd(curve, both[0]);
  while (!curve.areEqual(both[0].remainder, both[1].remainder)) {
    const bool isFirstLess = isBelow(both[0].remainder.words, both[1].remainder.words, curve.words);
    Multiple& more = both[isFirstLess ? 1 : 0];
    const Multiple& less = both[isFirstLess ? 0 : 1];
    csprop_sub(more.remainder.words, more.remainder.words, less.remainder.words, curve.words);
    if (csprop_sub(more.factor.words, more.factor.words, less.factor.words, curve.words) != 0) {
      csprop_add(more.factor.words, more.factor.words, curve.order->words, curve.words);
    }
    makeOdd(curve, more);
  }
  number = both[0].factor;
}

}  // namespace scalar
}  // namespace detail
}  // namespace csprop
