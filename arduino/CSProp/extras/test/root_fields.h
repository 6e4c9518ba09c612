#pragma once

#include <bearssl.h>

#include "fields.h"

inline uint8_t* writable(csprop::Bytes field) { return const_cast<uint8_t*>(field.data); }

// Reads an RSA root's name, modulus and exponent, which stay where they are.
inline br_x509_trust_anchor readRoot(FieldReader& in) {
  const csprop::Bytes parts[] = {in.bytes(), in.bytes(), in.bytes()};
  br_x509_trust_anchor root = {
      {writable(parts[0]), parts[0].size}, BR_X509_TA_CA, {BR_KEYTYPE_RSA, {}}};
  root.pkey.key.rsa = {writable(parts[1]), parts[1].size, writable(parts[2]), parts[2].size};
  return root;
}
