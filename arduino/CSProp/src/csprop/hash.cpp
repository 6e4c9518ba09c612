#include "hash.h"

#include <string.h>

namespace csprop {

Hasher::Hasher(const Hash& hash) : hash_(detail::partsOf(hash)) {
  memcpy(state_, hash_.initial, hash_.stateWords * sizeof(uint32_t));
}

Hasher& Hasher::update(Bytes piece) {
  const size_t blockSize = hash_.blockSize;
  while (piece.size > 0) {
    const size_t used = count_ & (blockSize - 1);
    const size_t take = detail::smaller(blockSize - used, piece.size);
    if (take == blockSize) {
      hash_.compress(state_, piece.data);
    } else {
      memcpy(block_ + used, piece.data, take);
      if (used + take == blockSize) {
        hash_.compress(state_, block_);
      }
    }
    count_ += take;
    piece = piece.from(take);
  }
  return *this;
}

Bytes Hasher::finish(uint8_t* digest) {
  const size_t blockSize = hash_.blockSize;
  const size_t used = count_ & (blockSize - 1);
  memset(block_ + used, 0, blockSize - used);
  block_[used] = 0x80;
  // The count of bits takes the last eighth of a block.
  if (used >= blockSize - blockSize / 8) {
    hash_.compress(state_, block_);
    memset(block_, 0, blockSize);
  }
  block_[blockSize - 5] = static_cast<uint8_t>(count_ >> 29);
  detail::store32(block_ + blockSize - 4, count_ << 3);
  hash_.compress(state_, block_);
  for (size_t i = 0; i < hash_.size; i++) {
    digest[i] = static_cast<uint8_t>(state_[i / 4] >> (24 - i % 4 * 8));
  }
  return {digest, hash_.size};
}

namespace detail {

void applyMask(Buffer target, const Hash& hash, Bytes seed) {
  uint8_t counter[4] = {};
  for (size_t start = 0; start < target.size; start += hash.size) {
    uint8_t mask[Hash::kMaxSize];
    const Bytes made = Hasher(hash).update(seed).update(counter).finish(mask);
    for (size_t i = 0; i < made.size && start + i < target.size; i++) {
      target.data[start + i] ^= mask[i];
    }
    counter[3]++;
  }
}

}  // namespace detail
}  // namespace csprop
