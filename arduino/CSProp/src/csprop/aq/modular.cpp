#include "modular.h"

#include "../progress.h"

namespace csprop {
namespace detail {
namespace aq {
namespace {

// −1/q modulo 2^32. For the prime that is 1.
constexpr uint32_t kOrderFactor = 0xee00bc4f;

// 2^512 modulo q.
const Element kShiftSquared = {{0xbe79eea2, 0x83244c95, 0x49bd6fa6, 0x4699799c, 0x2b6bec59,
                                0x2845b239, 0xf3d95620, 0x66e12d94}};

// Sets out to sum / 2^32 modulo the modulus, for nine words that are below 2^32 times it.
void dropWord(uint32_t* out, uint32_t* sum, const uint32_t* modulus, uint32_t factor) {
  const uint32_t high[4] = {csprop_add_mul(sum, modulus, kWords, sum[0] * factor)};
  uint32_t top[4] = {sum[kWords]};
  csprop_add(top, top, high, 4);
  sum[kWords] = top[0];
  memcpy(out, sum + 1, kSize);
  trim(out, top[1], modulus);
}

// Montgomery's product, a·b / 2^256 modulo q.
void multiplyAndShift(Element& out, const Element& a, const Element& b) {
  uint32_t sum[kWords + 1] = {};
  for (const uint32_t word : b.words) {
    sum[kWords] = csprop_add_mul(sum, a.words, kWords, word);
    Element next;
    dropWord(next.words, sum, order(), kOrderFactor);
    memcpy(sum, next.words, kSize);
  }
  memcpy(out.words, sum, kSize);
}

// The inverse is by the division steps of Bernstein and Yang, with δ starting at 1/2. Of those, 590
// are known to bring any g of 256 bits to zero, and then f is ±1. They go in batches that look only
// at the lowest words.
constexpr uint8_t kBatches = 20;
constexpr uint8_t kSteps = 30;
constexpr uint32_t kBias = 1UL << kSteps;

// What a batch makes of f or of g, times 2^30. The factors are signed, and their sizes add up to
// 2^30 at most.
struct Combination {
  uint32_t ofF;
  uint32_t ofG;
};

// In two's complement, with a top word that is only the sign.
struct Signed {
  uint32_t words[kWords + 1];
};

// Changes one column of the batch's matrix, or f and g themselves. If g is odd it takes in f, or
// if δ is positive too, gives f up and passes its old value to f.
CSPROP_INLINE void step(uint32_t& f, uint32_t& g, uint32_t isOdd, uint32_t swaps) {
  g += ((f & isOdd) ^ swaps) - swaps;
  f += g & swaps;
}

CSPROP_INLINE uint32_t spread(uint8_t mask) {
  return static_cast<uint32_t>(static_cast<int8_t>(mask));
}

// The two masks of each step are kept, so that each loop fits an AVR's registers.
struct Choices {
  uint8_t isOdd[kSteps];
  uint8_t swaps[kSteps];
};

// `level` is −δ − 1/2.
__attribute__((noinline)) void choose(Choices& choices, uint16_t& level, uint32_t f, uint32_t g) {
  uint16_t now = level;
  for (uint8_t i = 0; i < kSteps; i++) {
    auto isOdd = static_cast<uint8_t>(0 - (g & 1));
    auto swaps = static_cast<uint8_t>((0 - (now >> 15)) & isOdd);
    __asm__("" : "+r"(isOdd), "+r"(swaps));
    choices.isOdd[i] = isOdd;
    choices.swaps[i] = swaps;
    step(f, g, spread(isOdd), spread(swaps));
    g >>= 1;
    now = static_cast<uint16_t>((now ^ spread(swaps)) - 1);
  }
  level = now;
}

__attribute__((noinline)) void follow(const Choices& choices, uint32_t& inF, uint32_t& inG) {
  uint32_t f = inF;
  uint32_t g = inG;
  for (uint8_t i = 0; i < kSteps; i++) {
    step(f, g, spread(choices.isOdd[i]), spread(choices.swaps[i]));
    f += f;
  }
  inF = f;
  inG = g;
}

// Multiplies by factors with 2^30 added, which are not negative, and takes f + g off afterwards.
void combine(Signed& out, const Combination& by, const Signed& f, const Signed& g) {
  const uint32_t ofF = by.ofF + kBias;
  const uint32_t ofG = by.ofG + kBias;
  uint32_t* sum = out.words;
  memset(sum, 0, kSize);
  sum[kWords] = csprop_add_mul(sum, f.words, kWords, ofF) - (ofF & f.words[kWords]);
  sum[kWords] += csprop_add_mul(sum, g.words, kWords, ofG) - (ofG & g.words[kWords]);
  // Only 258 bits of the quotient are known, which is enough for the difference.
  for (size_t i = 0; i < kWords; i++) {
    const uint32_t twice = sum[i + 1] + sum[i + 1];
    sum[i] = (twice + twice) | static_cast<uint8_t>(sum[i] >> 24) >> 6;
  }
  uint32_t sign = static_cast<uint8_t>(sum[kWords] >> 24) >> 6;
  sign -= csprop_sub(sum, sum, f.words, kWords) + f.words[kWords];
  sign -= csprop_sub(sum, sum, g.words, kWords) + g.words[kWords];
  sum[kWords] = maskOf(sign & 1);
}

// Keeps what the number must be multiplied by to give f, and to give g. Each batch divides them by
// 2^32 and not by 2^30, so they start 2^40 too large.
void invert(Element& number, const uint32_t* modulus, uint32_t factor) {
  Signed remainders[2] = {};
  memcpy(remainders[0].words, modulus, kSize);
  memcpy(remainders[1].words, number.words, kSize);
  Element factors[2] = {{}, {{0, 1 << 8}}};
  uint16_t level = 0xffff;
  for (uint8_t batch = 0; batch < kBatches; batch++) {
    reportProgress();
    Choices choices;
    choose(choices, level, remainders[0].words[0], remainders[1].words[0]);
    Combination matrix[2] = {{1, 0}, {0, 1}};
    follow(choices, matrix[0].ofF, matrix[1].ofF);
    follow(choices, matrix[0].ofG, matrix[1].ofG);

    // The bias adds 2^30 times both factors, and each sum starts with the opposite of that.
    Element opposite;
    addModulo(opposite.words, factors[0].words, factors[1].words, modulus);
    csprop_sub(opposite.words, modulus, opposite.words, kWords);
    uint32_t sums[2][kWords + 1] = {};
    sums[0][kWords] = csprop_add_mul(sums[0], opposite.words, kWords, kBias);
    memcpy(sums[1], sums[0], sizeof sums[0]);
    Signed next[2];
    for (size_t i = 0; i < 2; i++) {
      combine(next[i], matrix[i], remainders[0], remainders[1]);
      sums[i][kWords] += csprop_add_mul(sums[i], factors[0].words, kWords, matrix[i].ofF + kBias);
      sums[i][kWords] += csprop_add_mul(sums[i], factors[1].words, kWords, matrix[i].ofG + kBias);
    }
    for (size_t i = 0; i < 2; i++) {
      remainders[i] = next[i];
      dropWord(factors[i].words, sums[i], modulus, factor);
    }
  }
  csprop_sub(number.words, modulus, factors[0].words, kWords);
  copyUnderMask(number, factors[0], ~remainders[0].words[kWords]);
}

}  // namespace

void reduceScalar(Element& out, const uint8_t* bytes) {
  read(out, bytes);
  trim(out.words, 0, order());
}

void addScalars(Element& out, const Element& a, const Element& b) {
  addModulo(out.words, a.words, b.words, order());
}

void multiplyScalars(Element& out, const Element& a, const Element& b) {
  multiplyAndShift(out, a, b);
  multiplyAndShift(out, out, kShiftSquared);
}

void invertScalar(Element& number) { invert(number, order(), kOrderFactor); }

void invertCoordinate(Element& number) { invert(number, prime(), 1); }

}  // namespace aq
}  // namespace detail
}  // namespace csprop
