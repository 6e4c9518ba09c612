#pragma once

#include "../status.h"
#include "curve.h"

namespace csprop {

// A view of an ECDSA public key that the device has already authenticated. Every call that takes a
// key checks it first.
class EcdsaKey {
 public:
  // The point is x and then y, big-endian and curve.size() bytes each, as DNSSEC has it. It may
  // have the 04 of X.509 in front. It must outlive the key.
  EcdsaKey(const Curve& curve, Bytes point);

  // Returns kBadKey unless it is a point of the curve.
  CSPROP_MUST_USE Status check() const;

  const Curve& curve() const { return *curve_; }

  // x and y, with no 04.
  Bytes coordinates() const { return coordinates_; }

 private:
  const Curve* curve_;
  Bytes coordinates_;
};

// A view of a signature's two numbers. Its bytes may be hostile, and must outlive it. If they are
// malformed, every call that takes it returns kBadSignature.
class EcdsaSignature {
 public:
  // From r and then s, curve.size() bytes each, as DNSSEC has them.
  static EcdsaSignature fromPair(const Curve& curve, Bytes pair);

  // From strict DER, as OpenSSL and TLS have it.
  static EcdsaSignature fromDer(Bytes der);

  // Both are unsigned and big-endian, and empty if the signature is malformed.
  Bytes r() const { return r_; }
  Bytes s() const { return s_; }

 private:
  EcdsaSignature(Bytes first, Bytes second) : r_(first), s_(second) {}

  Bytes r_;
  Bytes s_;
};

namespace detail {

// What every verification starts with. It reads the key, z, r and s, and refuses any that is out of
// its range.
CSPROP_MUST_USE Status readClaim(const EcdsaKey& key, Bytes digest, const EcdsaSignature& signature,
                                 Point& point, Number& z, Number& r, Number& s);

}  // namespace detail
}  // namespace csprop
