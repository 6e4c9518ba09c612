#include "hash.h"

#include <string.h>

#include "progress.h"

namespace csprop {

Hasher::Hasher(const Hash& hash) : hash_(detail::partsOf(hash)) {
  memcpy(state_, hash_.initial, hash_.stateWords * sizeof(uint32_t));
}

Hasher& Hasher::update(Bytes piece) {
  detail::absorb(hash_, state_, block_, count_ & (hash_.blockSize - 1U), piece);
  count_ += static_cast<uint32_t>(piece.size);
  return *this;
}

Bytes Hasher::finish(uint8_t* digest) {
  detail::finishHash(hash_, state_, block_, count_, digest);
  return {digest, hash_.size};
}

namespace detail {

void absorb(const HashParts& hash, uint32_t* state, uint8_t* block, size_t used, Bytes piece) {
  for (; piece.size > 0; used = 0) {
    const size_t take = smaller(hash.blockSize - used, piece.size);
    if (take == hash.blockSize) {
      reportProgress();
      hash.compress(state, piece.data);
    } else {
      memcpy(block + used, piece.data, take);
      if (used + take == hash.blockSize) {
        hash.compress(state, block);
      }
    }
    piece = piece.from(take);
  }
}

void finishHash(const HashParts& hash, uint32_t* state, uint8_t* block, uint32_t count,
                uint8_t* digest) {
  reportProgress();
  const size_t blockSize = hash.blockSize;
  const size_t used = count & (blockSize - 1);
  memset(block + used, 0, blockSize - used);
  block[used] = 0x80;
  // The count of bits takes the last eighth of a block.
  if (used >= blockSize - blockSize / 8) {
    hash.compress(state, block);
    memset(block, 0, blockSize);
  }
  block[blockSize - 5] = static_cast<uint8_t>(count >> 29);
  store32(block + blockSize - 4, count << 3);
  hash.compress(state, block);
  for (size_t i = 0; i < hash.size; i++) {
    digest[i] = static_cast<uint8_t>(state[i / 4] >> (24 - i % 4 * 8));
  }
}

void applyMask(Buffer target, const Hash& hash, Bytes seed) {
  uint8_t counter[4] = {};
  for (size_t start = 0; start < target.size; start += hash.size) {
    uint8_t mask[Hash::kMaxSize] = {};
    const Bytes made = Hasher(hash).update(seed).update(counter).finish(mask);
    for (size_t i = 0; i < made.size && start + i < target.size; i++) {
      target.data[start + i] ^= mask[i];
    }
    counter[3]++;
  }
}

}  // namespace detail
}  // namespace csprop
