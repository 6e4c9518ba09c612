#pragma once

#include "bytes.h"

namespace csprop {
namespace detail {

// Passes a proof of `size` bytes from a stream to its check, a piece at a time. Returns false if
// the stream fails, or if the check wants no more before that end.
template <size_t Piece, typename Check, typename Stream>
bool feed(Check& check, Stream& stream, size_t size) {
  while (size > 0) {
    alignas(4) uint8_t piece[Piece];
    const size_t take = smaller(smaller(size, check.remaining()), sizeof piece);
    if (take == 0 || !stream.read({piece, take})) {
      return false;
    }
    check.update({piece, take});
    size -= take;
  }
  return true;
}

// Whole numbers in each piece are the fastest to check.
constexpr size_t kRsaPiece = 256;
constexpr size_t kEcdsaPiece = 96;

}  // namespace detail
}  // namespace csprop
