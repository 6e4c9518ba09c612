#include "cipher.h"

#include "../progress.h"

namespace csprop {
namespace detail {
namespace aq {
namespace {

constexpr size_t kStateWords = 16;
constexpr size_t kChunk = 16;

void readLittleEndian(uint32_t* out, size_t words, const uint8_t* in) {
  for (size_t i = 0; i < words; i++) {
    out[i] = __builtin_bswap32(load32(in + 4 * i));
  }
}

void writeLittleEndian(uint8_t* out, const uint32_t* in, size_t words) {
  for (size_t i = 0; i < words; i++) {
    store32(out + 4 * i, __builtin_bswap32(in[i]));
  }
}

template <unsigned Bits>
CSPROP_INLINE uint32_t turnLeft(uint32_t word) {
  return word << Bits | word >> (32 - Bits);
}

void quarterRound(uint32_t& a, uint32_t& b, uint32_t& c, uint32_t& d) {
  d = turnLeft<16>(d ^ (a += b));
  b = turnLeft<12>(b ^ (c += d));
  d = turnLeft<8>(d ^ (a += b));
  b = turnLeft<7>(b ^ (c += d));
}

void streamBlock(uint8_t* out, const uint8_t* key, uint32_t number) {
  uint32_t start[kStateWords] = {0x61707865, 0x3320646e, 0x79622d32, 0x6b206574};
  readLittleEndian(start + 4, kWords, key);
  start[12] = number;
  uint32_t x[kStateWords];
  memcpy(x, start, sizeof x);
  for (uint8_t round = 0; round < 20; round++) {
    // Columns, and then diagonals.
    const size_t slant = round % 2U;
    for (size_t i = 0; i < 4; i++) {
      quarterRound(x[i], x[4 + (i + slant) % 4], x[8 + (i + 2 * slant) % 4],
                   x[12 + (i + 3 * slant) % 4]);
    }
  }
  for (size_t i = 0; i < kStateWords; i++) {
    x[i] += start[i];
  }
  writeLittleEndian(out, x, kStateWords);
}

// Sets the sum to (sum + chunk + 2^128)·r modulo 2^130 − 5. It stays below 2^130 + 2^128.
void absorbChunk(Element& sum, const uint32_t* r, const uint8_t* chunk) {
  Element term = {{0, 0, 0, 0, 1}};
  readLittleEndian(term.words, 4, chunk);
  csprop_add(term.words, term.words, sum.words, kWords);
  uint32_t product[kWords + 1] = {};
  for (size_t i = 0; i < 5; i++) {
    product[4 + i] = csprop_add_mul(product + i, r, 4, term.words[i]);
  }
  uint32_t high[4];
  for (size_t i = 0; i < 4; i++) {
    high[i] = product[4 + i] >> 2 | product[5 + i] << 30;
  }
  memcpy(sum.words, product, kChunk);
  sum.words[4] = (product[4] & 3) + csprop_add_mul(sum.words, high, 4, 5);
}

}  // namespace

void applyStream(Buffer text, const uint8_t* key, uint32_t firstBlock) {
  uint8_t stream[4 * kStateWords];
  for (size_t i = 0; i < text.size; i++) {
    if (i % sizeof stream == 0) {
      reportProgress();
      streamBlock(stream, key, firstBlock++);
    }
    text.data[i] ^= stream[i % sizeof stream];
  }
}

void authenticate(uint8_t* tag, const uint8_t* oneTimeKey, Bytes ciphertext) {
  uint32_t key[kWords];
  readLittleEndian(key, kWords, oneTimeKey);
  for (size_t i = 0; i < 4; i++) {
    key[i] &= i == 0 ? 0x0fffffff : 0x0ffffffc;
  }
  Element sum = {};
  for (Bytes rest = ciphertext; rest.size > 0; rest = rest.from(smaller(kChunk, rest.size))) {
    reportProgress();
    uint8_t chunk[kChunk] = {};
    memcpy(chunk, rest.data, smaller(kChunk, rest.size));
    absorbChunk(sum, key, chunk);
  }
  uint8_t lengths[kChunk] = {};
  for (size_t i = 8, size = ciphertext.size; size > 0; size >>= 8) {
    lengths[i++] = static_cast<uint8_t>(size);
  }
  absorbChunk(sum, key, lengths);

  Element less = {{5}};
  csprop_add(less.words, less.words, sum.words, kWords);
  copyUnderMask(sum, less, maskOf(less.words[4] >> 2));
  csprop_add(sum.words, sum.words, key + 4, 4);
  writeLittleEndian(tag, sum.words, 4);
}

}  // namespace aq
}  // namespace detail
}  // namespace csprop
