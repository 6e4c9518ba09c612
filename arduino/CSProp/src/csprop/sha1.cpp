// SHA-1, by FIPS 180-4.
#include "hash.h"

namespace csprop {
namespace {

const uint32_t kInitial[5] = {0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476, 0xc3d2e1f0};
alignas(2) const uint8_t kInfo[] = {0x00, 0x30, 0x21, 0x30, 0x09, 0x06, 0x05, 0x2b,
                                    0x0e, 0x03, 0x02, 0x1a, 0x05, 0x00, 0x04, 0x14};

uint32_t rotateLeft(uint32_t x, unsigned count) { return x << count | x >> (32 - count); }

// The round's function of b, c and d, plus its constant.
uint32_t mix(size_t t, uint32_t b, uint32_t c, uint32_t d) {
  if (t < 20) {
    return (d ^ (b & (c ^ d))) + 0x5a827999;
  }
  if (t >= 40 && t < 60) {
    return (c ^ ((b ^ c) & (c ^ d))) + 0x8f1bbcdc;
  }
  return (b ^ c ^ d) + (t < 40 ? 0x6ed9eba1 : 0xca62c1d6);
}

void compress(uint32_t* state, const uint8_t* block) {
  uint32_t v[5] = {state[0], state[1], state[2], state[3], state[4]};
  uint32_t w[16];
  for (size_t t = 0; t < 80; t++) {
    uint32_t& next = w[t % 16];
    next = t < 16 ? detail::load32(block + 4 * t)
                  : rotateLeft(w[(t + 13) % 16] ^ w[(t + 8) % 16] ^ w[(t + 2) % 16] ^ next, 1);
    const uint32_t first = rotateLeft(v[0], 5) + mix(t, v[1], v[2], v[3]) + v[4] + next;
    v[4] = v[3];
    v[3] = v[2];
    v[2] = rotateLeft(v[1], 30);
    v[1] = v[0];
    v[0] = first;
  }
  for (size_t i = 0; i < 5; i++) {
    state[i] += v[i];
  }
}

}  // namespace

const Hash kSha1({20, 64, 5, kInitial, compress, Bytes(kInfo)});

}  // namespace csprop
