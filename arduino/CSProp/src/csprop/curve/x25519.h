// X25519 key agreement, by RFC 7748. Secrets, public keys and results have kX25519Size bytes, and
// `out` may be either input. On a Cortex-M0+ every secret takes the same cycles. Elsewhere the
// source has no branch or address that depends on it, but a compiler's long multiplication may.
//
// RAM for each: 1,000 bytes of stack, which is wiped afterwards.
#pragma once

#include "../bytes.h"
#include "../status.h"

namespace csprop {

constexpr size_t kX25519Size = 32;

// Writes the public key of a secret, which is bytes from Random::fill.
CSPROP_MUST_USE Status x25519PublicKey(Buffer out, Bytes secret);

// Writes the shared secret, which should go through a key derivation before use. It returns kBadKey
// for a public key of small order, whose result is all zeros whatever the secret.
CSPROP_MUST_USE Status x25519(Buffer out, Bytes secret, Bytes publicKey);

}  // namespace csprop
