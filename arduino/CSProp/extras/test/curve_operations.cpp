#include <CSProp.h>
#include <csprop/curve/field25519.h>
#include <csprop/words.h>

#include "operations.h"

namespace {

using csprop::Bytes;
using csprop::EcdsaSignature;
using csprop::detail::CurveKernels;
using csprop::detail::Number;

const csprop::Curve& curveOf(Bytes name) { return name == "P256" ? csprop::kP256 : csprop::kP384; }

// For a field, a and b, answers a·b, a², a + b and a − b, each made in the place of a. For 25519
// they are not reduced, so it adds the least form of a.
void curveField(FieldReader& in, FieldWriter& out) {
  const Bytes name = in.bytes();
  const bool isNist = !(name == "25519");
  const CurveKernels of25519 = {csprop_25519_multiply, csprop_25519_square, csprop_25519_add,
                                csprop_25519_subtract};
  const CurveKernels& kernels = isNist ? csprop::detail::partsOf(curveOf(name)).kernels : of25519;
  const size_t size = isNist ? curveOf(name).size() : 32;
  Number given[2] = {};
  for (Number& number : given) {
    csprop::detail::readWords(number.words, size / 4, in.bytes());
  }
  Number results[] = {given[0], given[0], given[0], given[0]};
  kernels.multiply(results[0].words, results[0].words, given[1].words);
  kernels.square(results[1].words, results[1].words);
  kernels.add(results[2].words, results[2].words, given[1].words);
  kernels.subtract(results[3].words, results[3].words, given[1].words);
  for (const Number& result : results) {
    csprop::detail::writeWords(out.add(size), result.words);
  }
  if (!isNist) {
    csprop::detail::f25519::Element least;
    memcpy(least.words, given[0].words, sizeof least);
    normalize(least);
    csprop::detail::writeWords(out.add(size), least.words);
  }
}

// Takes a curve, a key, a digest, "pair" or "der" and the signature, and then a size of pieces and
// a proof. With no size it verifies in full. With one it also answers how many bytes the check
// still wanted after the first piece.
void ecdsa(FieldReader& in, FieldWriter& out) {
  const csprop::Curve& curve = curveOf(in.bytes());
  const csprop::EcdsaKey key(curve, in.bytes());
  const Bytes digest = in.bytes();
  const bool isDer = in.bytes() == "der";
  const EcdsaSignature signature =
      isDer ? EcdsaSignature::fromDer(in.bytes()) : EcdsaSignature::fromPair(curve, in.bytes());
  const size_t piece = in.number();
  if (piece == 0) {
    out.add(verifyEcdsa(key, digest, signature).message());
    return;
  }
  const Bytes proof = in.bytes();
  const size_t first = csprop::detail::smaller(piece, proof.size);
  csprop::EcdsaCheck check(key, digest, signature);
  check.update(proof.first(first));
  const auto wanted = static_cast<uint32_t>(check.remaining());
  feed(check, proof.from(first), piece);
  out.add(check.finish().message());
  csprop::detail::store32(out.add(4).data, wanted);
}

// Takes room for the result, a secret, and a public key or nothing.
void x25519(FieldReader& in, FieldWriter& out) {
  const csprop::Buffer result = out.add(in.number());
  const Bytes secret = in.bytes();
  const Bytes publicKey = in.bytes();
  const csprop::Status status = publicKey.size == 0 ? csprop::x25519PublicKey(result, secret)
                                                    : csprop::x25519(result, secret, publicKey);
  out.add(status.message());
}

// Answers with what earlier calls have left below this one. Only the emulator allows that.
void stack(FieldReader& in, FieldWriter& out) {
  const csprop::Buffer copy = out.add(in.number());
  const volatile uint8_t* left = static_cast<uint8_t*>(__builtin_frame_address(0)) - copy.size;
  for (size_t i = 0; i < copy.size; i++) {
    copy.data[i] = left[i];
  }
}

void ed25519(FieldReader& in, FieldWriter& out) {
  const Bytes given[] = {in.bytes(), in.bytes(), in.bytes()};
  out.add(csprop::verifyEd25519(given[0], given[1], given[2]).message());
}

}  // namespace

const Operation kCurveOperations[] = {{"curve-field", curveField},
                                      {"ecdsa", ecdsa},
                                      {"x25519", x25519},
                                      {"stack", stack},
                                      {"ed25519", ed25519}};
