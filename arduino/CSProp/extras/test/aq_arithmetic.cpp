// The arithmetic under AQ. Numbers are 32 big-endian bytes, and each result takes an input's place.
#include <csprop/aq/cipher.h>
#include <csprop/aq/modular.h>
#include <csprop/aq/point.h>
#include <csprop/aq/secret_kernels.h>
#include <csprop/aq/transcript.h>
#include <csprop/words.h>

#include "aq_driver.h"

namespace {

using namespace csprop::detail::aq;
using csprop::Bytes;

Element numberFrom(FieldReader& in) {
  Element number;
  read(number, concealed(in.bytes()).data);
  return number;
}

void answer(FieldWriter& out, const Element& number) { write(out.add(kSize).data, number); }

// Answers a·b, a², a + b and a − b.
void field(FieldReader& in, FieldWriter& out) {
  const Element a = numberFrom(in);
  const Element b = numberFrom(in);
  Element results[] = {a, a, a, b};
  multiply(results[0], results[0], b);
  square(results[1], results[1]);
  add(results[2], results[2], b);
  subtract(results[3], a, results[3]);
  for (const Element& result : results) {
    answer(out, result);
  }
}

// Answers 1/a modulo the prime, and then 1/b, b·c and b + c modulo the order.
void modular(FieldReader& in, FieldWriter& out) {
  const Element a = numberFrom(in);
  const Element b = numberFrom(in);
  const Element c = numberFrom(in);
  Element results[] = {a, b, c, c};
  invertCoordinate(results[0]);
  invertScalar(results[1]);
  multiplyScalars(results[2], b, results[2]);
  addScalars(results[3], b, results[3]);
  for (const Element& result : results) {
    answer(out, result);
  }
}

// Takes a point, and then "times" or "short" and a scalar, or "plus" and a point.
void point(FieldReader& in, FieldWriter& out) {
  Affine result;
  Affine other;
  if (!decompress(result, in.bytes().data)) {
    return;
  }
  const Bytes how = in.bytes();
  if (how == "times") {
    multiplyPoint(result, result, numberFrom(in));
  } else if (how == "short") {
    multiplyByShort(result, result, numberFrom(in));
  } else if (!decompress(other, in.bytes().data) || !addPoints(result, result, other)) {
    return;
  }
  compress(out.add(kPointSize).data, result);
}

// For n, a, b and a word w, answers a + b, a − b and a + b·w, each with its carry.
void chains(FieldReader& in, FieldWriter& out) {
  constexpr size_t kMostWords = 32;
  const auto n = static_cast<size_t>(in.number());
  uint32_t a[kMostWords + 1];
  uint32_t b[kMostWords];
  uint32_t result[kMostWords + 1];
  csprop::detail::readWords(a, n, in.bytes());
  csprop::detail::readWords(b, n, in.bytes());
  result[n] = csprop_add(result, a, b, n);
  csprop::detail::writeWords(out.add(4 * n + 4), result);
  result[n] = csprop_sub(result, a, b, n);
  csprop::detail::writeWords(out.add(4 * n + 4), result);
  a[n] = csprop_add_mul(a, b, n, in.number());
  csprop::detail::writeWords(out.add(4 * n + 4), a);
}

void sha256(FieldReader& in, FieldWriter& out) { hash(out.add(kSize).data, concealed(in.bytes())); }

void poly1305(FieldReader& in, FieldWriter& out) {
  const Bytes key = concealed(in.bytes());
  authenticate(out.add(kTagSize).data, key.data, in.bytes());
}

struct LoneWord {
  uint32_t before[127];
  uint32_t word;
  uint32_t after[127];
};

const LoneWord kLoneWord CSPROP_TABLE_SECTION = {{}, 0x80000001, {}};

// Takes a place and a choice, for rows that are zero but at that place. Answers the two halves of
// their checksum, and the number that was chosen.
void choose(FieldReader& in, FieldWriter& out) {
  const auto skipped = static_cast<size_t>(127 - in.number());
  const csprop::detail::FlashAddress rows =
      csprop::detail::wordsOn(CSPROP_TABLE_ADDRESS(kLoneWord.before), skipped);
  Element chosen;
  uint32_t checksum[2] = {};
  csprop_choose(chosen.words, rows, static_cast<uint8_t>(in.number()), checksum);
  for (const uint32_t half : checksum) {
    csprop::detail::store32(out.add(4).data, half);
  }
  answer(out, chosen);
}

}  // namespace

const Operation kAqArithmetic[] = {{"field", field},   {"modular", modular}, {"point", point},
                                   {"chains", chains}, {"sha256", sha256},   {"poly1305", poly1305},
                                   {"choose", choose}};
