// Products modulo the order, and inverses modulo it and the prime. No branch or address depends on
// a value. An output may be one of the inputs.
#pragma once

#include "element.h"

namespace csprop {
namespace detail {
namespace aq {

// Reads any 32 bytes, modulo q.
void reduceScalar(Element& out, const uint8_t* bytes);

void addScalars(Element& out, const Element& a, const Element& b);
void multiplyScalars(Element& out, const Element& a, const Element& b);

// Zero stays zero.
void invertScalar(Element& number);
void invertCoordinate(Element& number);

}  // namespace aq
}  // namespace detail
}  // namespace csprop
