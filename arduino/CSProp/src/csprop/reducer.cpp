#include "reducer.h"

namespace csprop {
namespace detail {

void Reducer::update(Bytes piece) {
  while (piece.size > 0) {
    const size_t leftInBlock = (remaining_ - 1) % kBlock + 1;
    const size_t take = smaller(piece.size, leftInBlock);
    if (piece.data != nullptr) {
      addBytes(piece.data, take, kBlock - leftInBlock);
      piece.data += take;
    }
    piece.size -= take;
    remaining_ -= take;

    if (take == leftInBlock && remaining_ > 0) {
      // The number so far moves up a block, and starts the next block's sum.
      Residue high;
      finish(high);
      prime_.secret_.field.multiply(high, high, prime_.secret_.blockShift);
      for (size_t i = 0; i < kFieldWords; i++) {
        sums_.even()[i] = high.words[i];
      }
    }
  }
}

// The table's entries carry an extra 2^32, which is two rows.
void Reducer::powerOf256(Residue& out, size_t exponent) const {
  const auto& table = prime_.secret_.table;
  const size_t row = (SecretPrime::kRows + 1 - exponent / 2) * kFieldWords;
  for (size_t i = 0; i < kFieldWords; i++) {
    out.words[i] = static_cast<uint32_t>(table[1][row + i]) << 16 | table[0][row + i];
  }
}

// A limb that is split between two pieces is added as two halves.
void Reducer::addBytes(const uint8_t* bytes, size_t size, size_t offset) {
  if (offset % 2 != 0) {
    const uint8_t half[2] = {0, *bytes++};
    addLimbs(half, 1, offset++ / 2);
    size--;
  }
  if (size > 1) {
    addLimbs(bytes, size / 2, offset / 2);
  }
  if (size % 2 != 0) {
    const uint8_t half[2] = {bytes[size - 1], 0};
    addLimbs(half, 1, (offset + size) / 2);
  }
}

void Reducer::addLimbs(const uint8_t* limbs, size_t count, size_t row) {
  csprop_dot(sums_.even(), limbs, prime_.secret_.table[0] + row * kFieldWords, count);
  csprop_dot(sums_.odd(), limbs, prime_.secret_.table[1] + row * kFieldWords, count);
}

}  // namespace detail
}  // namespace csprop
