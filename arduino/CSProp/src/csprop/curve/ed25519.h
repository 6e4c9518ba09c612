#pragma once

#include "../hash.h"
#include "../status.h"

namespace csprop {

// Verifies an Ed25519 signature of 64 bytes, by RFC 8032, under a key of 32. There is no proof for
// it. It returns ok only if the key signed the message. As the Java code does, it refuses a key of
// small order, and uses the equation with the cofactor.
//
// RAM: 2,300 bytes of stack.
CSPROP_MUST_USE Status verifyEd25519(Bytes key, Bytes message, Bytes signature);

namespace detail {

// The same in two steps, for a message in pieces. The challenge is the digest of what the first
// gives a new SHA-512 hasher, and then of the message.
Hasher& startEd25519Challenge(Hasher& sha512, Bytes key, Bytes signature);
CSPROP_MUST_USE Status verifyEd25519Challenge(Bytes key, const uint8_t* challenge, Bytes signature);

}  // namespace detail
}  // namespace csprop
