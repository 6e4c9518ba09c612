#include "words.h"

#include "kernels.h"

namespace csprop {
namespace detail {
namespace {

// Sets out to |a − b|, and tells whether a − b is negative.
bool distance(uint32_t* out, const uint32_t* a, const uint32_t* b, size_t n) {
  const bool isNegative = isBelow(a, b, n);
  csprop_sub(out, isNegative ? b : a, isNegative ? a : b, n);
  return isNegative;
}

// A compiler would make a plain loop a call to memset, which works byte by byte on small boards.
void zero(volatile uint32_t* out, size_t n) {
  for (; n > 0; n -= 4, out += 4) {
    out[0] = 0;
    out[1] = 0;
    out[2] = 0;
    out[3] = 0;
  }
}

uint32_t wordAt(const uint32_t* number, size_t bitOffset) {
  const uint32_t* low = number + bitOffset / 32;
  const size_t shift = bitOffset % 32;
  return shift == 0 ? low[0] : low[0] >> shift | low[1] << (32 - shift);
}

uint64_t twoWordsAt(const uint32_t* number, size_t bitOffset) {
  return static_cast<uint64_t>(wordAt(number, bitOffset + 32)) << 32 | wordAt(number, bitOffset);
}

// Returns ⌊(high·2^64 + low) / (divisor + 1)⌋, which fits a word. The divisor's top bit is set,
// and `reciprocal` is ⌊(2^63 − 1) / (its top word + 1)⌋.
uint32_t divideTop(uint32_t high, uint64_t low, uint64_t divisor, uint32_t reciprocal) {
  auto quotient = static_cast<uint32_t>(static_cast<uint64_t>(high) * reciprocal >> 31);
  const uint64_t bottom = (divisor & 0xffffffff) * quotient + quotient;
  const uint64_t top = (divisor >> 32) * quotient + (bottom >> 32);
  const uint64_t taken = top << 32 | (bottom & 0xffffffff);
  high -= static_cast<uint32_t>(top >> 32) + (low < taken ? 1 : 0);
  low -= taken;
  for (; high != 0 || low > divisor; quotient++) {
    high -= low <= divisor ? 1 : 0;
    low -= divisor + 1;
  }
  return quotient;
}

}  // namespace

void readWords(uint32_t* out, size_t n, Bytes in) {
  const uint32_t* const end = out + n;
  const uint8_t* const last = in.data + in.size % 4;
  for (const uint8_t* next = in.data + in.size; next != last; out++) {
    next -= 4;
    *out = ((static_cast<uint32_t>(next[0]) << 8 | next[1]) << 8 | next[2]) << 8 | next[3];
  }
  in.size %= 4;
  for (; out != end; in.size = 0) {
    uint32_t value = 0;
    for (size_t i = 0; i < in.size; i++) {
      value = value << 8 | in.data[i];
    }
    *out++ = value;
  }
}

void writeWords(Buffer out, const uint32_t* in) {
  for (size_t i = 0; i < out.size; i++) {
    out.data[out.size - 1 - i] = static_cast<uint8_t>(in[i / 4] >> (i % 4 * 8));
  }
}

void copyWords(uint32_t* out, const uint32_t* in, size_t n) {
  struct Four {
    uint32_t words[4];
  };
  // A compiler moves a small structure several words at a time, and would not do so for a loop.
  for (size_t i = 0; i < n; i += 4) {
    *reinterpret_cast<Four*>(out + i) = *reinterpret_cast<const Four*>(in + i);
  }
}

bool isZero(const uint32_t* a, size_t n) {
  while (n > 0 && a[n - 1] == 0) {
    n--;
  }
  return n == 0;
}

bool isBelow(const uint32_t* a, const uint32_t* b, size_t n) {
  size_t i = n - 1;
  while (i > 0 && a[i] == b[i]) {
    i--;
  }
  return a[i] < b[i];
}

// Karatsuba's method, four levels deep at most.
// NOLINTNEXTLINE(misc-no-recursion)
void multiply(uint32_t* out, const uint32_t* a, const uint32_t* b, size_t n, uint32_t* scratch) {
  if (n < 16 || n % 8 != 0) {
    zero(out, n);
    for (size_t i = 0; i < n; i++) {
      out[n + i] = csprop_add_mul(out + i, a, n, b[i]);
    }
    return;
  }
  // The middle term is a0·b0 + a1·b1 + (a0 − a1)(b1 − b0).
  const size_t half = n / 2;
  uint32_t* middle = scratch;
  const bool isNegative =
      distance(out, a, a + half, half) != distance(out + half, b + half, b, half);
  multiply(middle, out, out + half, half, scratch + n);
  multiply(out, a, b, half, scratch + n);
  multiply(out + n, a + half, b + half, half, scratch + n);
  uint32_t carry =
      isNegative ? 0 - csprop_sub(middle, out, middle, n) : csprop_add(middle, out, middle, n);
  carry += csprop_add(middle, middle, out + n, n);
  carry += csprop_add(out + half, out + half, middle, n);
  for (uint32_t* rest = out + half + n; carry != 0; rest++) {
    *rest += carry;
    carry = *rest < carry ? 1 : 0;
  }
}

// Long division needs nothing kept per key, which Montgomery's method would.
void reduce(uint32_t* product, const uint32_t* modulus, size_t n, size_t bits, uint32_t* scratch) {
  uint32_t* negated = scratch;
  zero(negated, n);
  csprop_sub(negated, negated, modulus, n);
  const uint64_t divisor = twoWordsAt(modulus, bits - 64);
  const auto reciprocal = static_cast<uint32_t>((~0ULL >> 1) / ((divisor >> 32) + 1));

  for (size_t position = n; position-- > 0;) {
    uint32_t* window = product + position;
    const uint32_t digit =
        divideTop(wordAt(window, bits), twoWordsAt(window, bits - 64), divisor, reciprocal);
    window[n] += csprop_add_mul(window, negated, n, digit) - digit;
    // The digit is one too small about once in 2^31.
    while (window[n] != 0 || !isBelow(window, modulus, n)) {
      window[n] -= csprop_sub(window, window, modulus, n);
    }
  }
}

}  // namespace detail
}  // namespace csprop
