#include "ecdsa_key.h"

#include "../words.h"
#include "scalar.h"

namespace csprop {
namespace {

using detail::CurveParts;
using detail::Number;
using detail::Point;

constexpr uint8_t kUncompressed = 0x04;
constexpr uint8_t kDerInteger = 0x02;
constexpr uint8_t kDerSequence = 0x30;

// Takes an element off the front, and returns its contents or nothing. Neither curve needs a length
// of more than one byte.
Bytes takeElement(Bytes& rest, uint8_t tag) {
  if (rest.size < 2 || rest.data[0] != tag || rest.data[1] >= 0x80 ||
      rest.data[1] > rest.size - 2) {
    return {};
  }
  const Bytes contents = rest.from(2).first(rest.data[1]);
  rest = rest.from(2 + contents.size);
  return contents;
}

// A positive integer starts with a zero byte only where it would otherwise look negative.
Bytes takeInteger(Bytes& rest) {
  const Bytes number = takeElement(rest, kDerInteger);
  if (number.size == 0 || number.data[0] >= 0x80) {
    return {};
  }
  if (number.data[0] != 0) {
    return number;
  }
  return number.size > 1 && number.data[1] >= 0x80 ? number.from(1) : Bytes();
}

bool readKey(Point& out, const EcdsaKey& key) {
  const CurveParts& curve = detail::partsOf(key.curve());
  if (key.coordinates().size != 2 * curve.size()) {
    return false;
  }
  detail::readWords(out.x.words, curve.words, key.coordinates().first(curve.size()));
  detail::readWords(out.y.words, curve.words, key.coordinates().from(curve.size()));
  return curve.has(out);
}

bool readScalar(Number& out, const CurveParts& curve, Bytes bytes) {
  if (bytes.size > curve.size()) {
    return false;
  }
  detail::readWords(out.words, curve.words, bytes);
  return detail::scalar::isInRange(curve, out);
}

// Anyone can sign a digest of their own choice, such as an empty one.
bool isDigestSize(size_t size) {
  return size == 20 || size == 28 || size == 32 || size == 48 || size == 64;
}

}  // namespace

EcdsaKey::EcdsaKey(const Curve& curve, Bytes point)
    : curve_(&curve),
      coordinates_(point.size == 1 + 2 * curve.size() && point.data[0] == kUncompressed
                       ? point.from(1)
                       : point) {}

Status EcdsaKey::check() const {
  Point point;
  return readKey(point, *this) ? Status::kOk : Status::kBadKey;
}

EcdsaSignature EcdsaSignature::fromPair(const Curve& curve, Bytes pair) {
  if (pair.size != 2 * curve.size()) {
    return {Bytes(), Bytes()};
  }
  return {pair.first(curve.size()), pair.from(curve.size())};
}

EcdsaSignature EcdsaSignature::fromDer(Bytes der) {
  Bytes numbers = takeElement(der, kDerSequence);
  const Bytes r = takeInteger(numbers);
  const Bytes s = takeInteger(numbers);
  if (der.size > 0 || numbers.size > 0 || r.size == 0 || s.size == 0) {
    return {Bytes(), Bytes()};
  }
  return {r, s};
}

Status detail::readClaim(const EcdsaKey& key, Bytes digest, const EcdsaSignature& signature,
                         Point& point, Number& z, Number& r, Number& s) {
  const CurveParts& curve = partsOf(key.curve());
  if (!readKey(point, key)) {
    return Status::kBadKey;
  }
  if (!isDigestSize(digest.size)) {
    return Status::kBadDigest;
  }
  scalar::fromDigest(curve, z, digest);
  return readScalar(r, curve, signature.r()) && readScalar(s, curve, signature.s())
             ? Status::kOk
             : Status::kBadSignature;
}

}  // namespace csprop
