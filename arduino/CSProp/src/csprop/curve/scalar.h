// Arithmetic modulo a curve's order, on numbers below it. Time depends on the values. An output may
// be one of the inputs.
#pragma once

#include "curve.h"

namespace csprop {
namespace detail {
namespace scalar {

// Tells whether any number is from 1 to the order less 1.
bool isInRange(const CurveParts& curve, const Number& number);

// Reads as many of a digest's leftmost bits as the order has, and reduces them.
void fromDigest(const CurveParts& curve, Number& out, Bytes digest);

void add(const CurveParts& curve, Number& out, const Number& a, const Number& b);
void multiply(const CurveParts& curve, Number& out, const Number& a, const Number& b);

// The number is not 0.
void invert(const CurveParts& curve, Number& number);

}  // namespace scalar
}  // namespace detail
}  // namespace csprop
