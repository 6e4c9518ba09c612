#include "x25519.h"

#include "../progress.h"
#include "field25519.h"

namespace csprop {
namespace {

using detail::f25519::Element;
using detail::f25519::kWords;

constexpr uint32_t kBasePoint = 9;
constexpr uint32_t kQuarterOfA = 121665;  // (A − 2)/4
constexpr size_t kStackSize = 832;        // What the ladder and its calls take, and a little more.

// A point's u, as x/z.
struct Ratio {
  Element x;
  Element z;
};

// Copies an element over another if the bit is 1.
void select(Element& out, const Element& other, uint32_t bit) {
  uint32_t mask = 0 - bit;
  __asm__("" : "+r"(mask));  // Keeps the compiler from turning the mask into a branch.
  for (size_t i = 0; i < kWords; i += 2) {
    out.words[i] ^= (out.words[i] ^ other.words[i]) & mask;
    out.words[i + 1] ^= (out.words[i + 1] ^ other.words[i + 1]) & mask;
  }
}

// Makes `sum` the sum of the two points, and `doubled` twice the one that the bit picks. The sum is
// the same either way round, so nothing is swapped. They differ by u, or with none the base point.
void climb(Ratio& doubled, Ratio& sum, const Element* u, uint32_t takesSum) {
  Element plus;
  Element minus;
  add(plus, doubled.x, doubled.z);
  subtract(minus, doubled.x, doubled.z);
  add(doubled.x, sum.x, sum.z);
  subtract(doubled.z, sum.x, sum.z);
  Element cross;
  multiply(cross, plus, doubled.z);
  multiply(sum.z, minus, doubled.x);
  select(plus, doubled.x, takesSum);
  select(minus, doubled.z, takesSum);

  add(sum.x, cross, sum.z);
  square(sum.x, sum.x);
  subtract(sum.z, cross, sum.z);
  square(sum.z, sum.z);
  if (u == nullptr) {
    addMultiple(sum.z, sum.z, kBasePoint - 1);
  } else {
    multiply(sum.z, sum.z, *u);
  }

  square(plus, plus);
  square(minus, minus);
  multiply(doubled.x, plus, minus);
  subtract(minus, plus, minus);
  addMultiple(plus, minus, kQuarterOfA);
  multiply(doubled.z, plus, minus);
}

// Montgomery's ladder. Returns false if the result is 0.
__attribute__((noinline)) bool multiplyPoint(uint8_t* out, const uint8_t* secret,
                                             const uint8_t* point) {
  Element u = {{kBasePoint}};
  if (point != nullptr) {
    detail::f25519::readLittleEndian(u.words, kWords, point);
    u.words[kWords - 1] &= 0x7fffffff;
  }
  Ratio doubled = {{{1}}, {}};
  Ratio sum = {u, {{1}}};
  // The top bit is taken as 1, and the last three as 0.
  uint32_t last = 0;
  for (size_t i = 255; i-- > 0;) {
    detail::reportProgress();
    uint32_t bit = i == 254 ? 1 : 0;
    if (i >= 3) {
      bit |= static_cast<uint32_t>(secret[i / 8]) >> (i % 8) & 1;
    }
    climb(doubled, sum, point == nullptr ? nullptr : &u, bit ^ last);
    last = bit;
  }
  invert(doubled.z);
  multiply(u, doubled.x, doubled.z);
  write(out, u);
  return !isZero(u);
}

Status agree(Buffer out, Bytes secret, const uint8_t* point) {
  if (secret.size != kX25519Size) {
    return Status::kBadKey;
  }
  if (out.size < kX25519Size) {
    return Status::kNoRoom;
  }
  const bool isShared = multiplyPoint(out.data, secret.data, point);
  detail::wipeStack(kStackSize);
  return isShared ? Status::kOk : Status::kBadKey;
}

}  // namespace

Status x25519PublicKey(Buffer out, Bytes secret) { return agree(out, secret, nullptr); }

Status x25519(Buffer out, Bytes secret, Bytes publicKey) {
  return publicKey.size == kX25519Size ? agree(out, secret, publicKey.data) : Status::kBadKey;
}

}  // namespace csprop
