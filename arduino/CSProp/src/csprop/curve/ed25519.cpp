#include "ed25519.h"

#include "../progress.h"
#include "../words.h"
#include "edwards.h"
#include "naf.h"

namespace csprop {
namespace {

using detail::Edwards;
using detail::f25519::kSize;
using detail::f25519::kWords;
using detail::f25519::readLittleEndian;

// The base point's order, with room to divide a whole digest by it.
constexpr size_t kOrderBits = 253;
constexpr size_t kOrderWords = 12;
const uint32_t kOrder[kOrderWords] = {0x5cf5d3ed, 0x5812631a, 0xa2f79cd6, 0x14def9de,
                                      0x00000000, 0x00000000, 0x00000000, 0x10000000};

const detail::f25519::Element kBaseX = {{0x8f25d51a, 0xc9562d60, 0x9525a7b2, 0x692cc760, 0xfdd6dc5c,
                                         0xc0a4e231, 0xcd6e53fe, 0x216936d3}};
const detail::f25519::Element kBaseY = {{0x66666658, 0x66666666, 0x66666666, 0x66666666, 0x66666666,
                                         0x66666666, 0x66666666, 0x66666666}};

// A multiple of one point: its scalar's digits, and the odd multiples that they pick.
struct Term {
  static constexpr unsigned kWindow = 4;
  static constexpr size_t kMultiples = 1U << (kWindow - 2);

  // The first multiple is there already.
  void extendMultiples(Edwards& room) {
    room = multiples[0];
    room.twice(true);
    for (size_t i = 1; i < kMultiples; i++) {
      multiples[i] = multiples[i - 1];
      multiples[i].add(room, false);
    }
  }

  detail::Naf<32 * kWords, kWindow> digits;
  Edwards multiples[kMultiples];
};

// Reads S and −k. An S that is not below the order would be a second signature of one message.
__attribute__((noinline)) bool readScalars(Term (&terms)[2], const uint8_t* s,
                                           const uint8_t* challenge) {
  uint32_t number[2 * kOrderWords] = {};
  readLittleEndian(number, kWords, s);
  if (!detail::isBelow(number, kOrder, kWords)) {
    return false;
  }
  terms[0].digits.set(number, kWords);
  uint32_t scratch[kOrderWords];
  readLittleEndian(number, 2 * kWords, challenge);
  detail::reduce(number, kOrder, kOrderWords, kOrderBits, scratch);
  terms[1].digits.set(number, kWords, true);
  return true;
}

void addUp(Edwards& sum, Term (&terms)[2]) {
  for (Term& term : terms) {
    term.extendMultiples(sum);
  }
  sum = Edwards::neutral();
  for (size_t position = kOrderBits + 1; position-- > 0;) {
    detail::reportProgress();
    // At position 0 it is R that is added next, if nothing else is.
    sum.twice(position == 0 || terms[0].digits.top() == position ||
              terms[1].digits.top() == position);
    for (Term& term : terms) {
      detail::Digit digit = {};
      if (term.digits.take(position, digit)) {
        sum.add(term.multiples[digit.index], digit.isNegative);
      }
    }
  }
}

__attribute__((noinline)) void hashChallenge(uint8_t* out, Bytes key, Bytes message,
                                             Bytes signature) {
  Hasher hasher(kSha512);
  detail::startEd25519Challenge(hasher, key, signature).update(message).finish(out);
}

}  // namespace

Status verifyEd25519(Bytes key, Bytes message, Bytes signature) {
  uint8_t challenge[Hash::kMaxSize];
  hashChallenge(challenge, key, message, signature);
  return detail::verifyEd25519Challenge(key, challenge, signature);
}

Hasher& detail::startEd25519Challenge(Hasher& sha512, Bytes key, Bytes signature) {
  return sha512.update(signature.first(smaller(signature.size, kSize))).update(key);
}

// Checks that 8·(S·B − k·A − R) is the neutral point, as RFC 8032 section 5.1.7 has it.
Status detail::verifyEd25519Challenge(Bytes key, const uint8_t* challenge, Bytes signature) {
  Term terms[2];
  Edwards& base = terms[0].multiples[0];
  Edwards& point = terms[1].multiples[0];
  // Under a key of small order, one signature fits every message.
  if (key.size != kSize || !point.decode(key.data) || point.hasSmallOrder()) {
    return Status::kBadKey;
  }
  if (signature.size != 2 * kSize || !readScalars(terms, signature.data + kSize, challenge)) {
    return Status::kBadSignature;
  }
  base.x = kBaseX;
  base.y = kBaseY;
  base.z = {{1}};
  multiply(base.t, base.x, base.y);
  Edwards sum;
  addUp(sum, terms);
  if (!point.decode(signature.data)) {
    return Status::kBadSignature;
  }
  sum.add(point, true);
  return sum.hasSmallOrder() ? Status::kOk : Status::kMismatch;
}

}  // namespace csprop
