#include "prime.h"

namespace csprop {
namespace {

using detail::Field;
using detail::kFieldWords;
using detail::Residue;

constexpr size_t kBits = 32 * kFieldWords;

// A random 128-bit candidate that passes this many is composite with a chance below 2^-100, by
// the bounds of Damgård, Landrock and Pomerance.
constexpr int kRounds = 32;

const uint8_t kSmallPrimes[] = {3,  5,  7,  11, 13, 17, 19, 23, 29, 31, 37, 41,
                                43, 47, 53, 59, 61, 67, 71, 73, 79, 83, 89, 97};

uint32_t bitOf(const Residue& number, size_t i) { return number.words[i / 32] >> (i % 32) & 1; }

// The caller has checked that `random` is seeded.
void fill(Random& random, uint32_t* words, size_t count) {
  const Status status = random.fill({reinterpret_cast<uint8_t*>(words), count * sizeof *words});
  static_cast<void>(status);
}

// The time of these tests tells much about the candidates that fail, and nothing about the last.
bool hasSmallFactor(const Residue& candidate) {
  for (const uint32_t prime : kSmallPrimes) {
    uint32_t rest = 0;
    for (size_t i = kBits; i-- > 0;) {
      rest = 2 * rest + bitOf(candidate, i) - prime;
      rest += prime & (0 - (rest >> 31));
    }
    if (rest == 0) {
      return true;
    }
  }
  return false;
}

// One round of Miller and Rabin's test, with a random base.
bool passesRound(const Field& field, const Residue& candidate, Random& random) {
  detail::Sums wide = {};
  fill(random, wide.even(), kFieldWords + 1);
  wide.even()[kFieldWords] >>= 1;
  Residue base;
  field.shrink(base, wide);
  const Residue one = field.one();
  Residue minusOne;
  field.negate(minusOne, one);

  // After bit i, x is the base to the power (p − 1) >> i. For p − 1 = odd·2^s, a prime has x = ±1
  // at i = s, or x = −1 at a lower i. Each set bit starts afresh, so the lowest one decides.
  Residue x = one;
  uint32_t passes = 0;
  for (size_t i = kBits - 1; i > 0; i--) {
    const uint32_t isSet = bitOf(candidate, i);
    field.multiply(x, x, x);
    Residue factor;
    for (size_t j = 0; j < kFieldWords; j++) {
      factor.words[j] = one.words[j] ^ ((one.words[j] ^ base.words[j]) & (0 - isSet));
    }
    field.multiply(x, x, factor);
    passes = (passes & ~isSet) | (isSet & static_cast<uint32_t>(Field::areEqual(x, one))) |
             static_cast<uint32_t>(Field::areEqual(x, minusOne));
  }
  return passes != 0;
}

}  // namespace

bool detail::isProbablePrime(Field& field, const Residue& candidate, Random& random) {
  bool passes = !hasSmallFactor(candidate);
  field.setModulus(candidate);
  for (int round = 0; passes && round < kRounds; round++) {
    passes = passesRound(field, candidate, random);
  }
  return passes;
}

Status SecretPrime::draw(Random& random) {
  if (!random.isSeeded()) {
    return Status::kNoEntropy;
  }
  findPrime(random);
  buildTable();
  detail::wipeStack(880);
  secret_.isDrawn = true;
  return Status::kOk;
}

// Each candidate is fresh, since stepping to the next prime would favour some primes.
__attribute__((noinline)) void SecretPrime::findPrime(Random& random) {
  Residue candidate;
  do {
    fill(random, candidate.words, kFieldWords);
    candidate.words[0] |= 1;
    candidate.words[kFieldWords - 1] |= 0x80000000;
  } while (!detail::isProbablePrime(secret_.field, candidate, random));
}

__attribute__((noinline)) void SecretPrime::buildTable() {
  const Field& field = secret_.field;
  Residue step = field.one();
  for (int i = 0; i < 16; i++) {
    field.add(step, step, step);
  }
  Residue& power = secret_.blockShift;
  field.multiply(power, step, step);
  for (size_t row = kRows; row-- > 0;) {
    for (size_t i = 0; i < kFieldWords; i++) {
      secret_.table[0][row * kFieldWords + i] = static_cast<uint16_t>(power.words[i]);
      secret_.table[1][row * kFieldWords + i] = static_cast<uint16_t>(power.words[i] >> 16);
    }
    field.multiply(power, power, step);
  }
}

}  // namespace csprop
