#pragma once

#include "ecdsa_key.h"

namespace csprop {

// Ordinary ECDSA: verifies a signature with no help. It returns ok only if the key signed the
// message of this digest, which is of SHA-1 or SHA-2 and which the caller has made.
//
// RAM: 2,000 bytes of stack.
CSPROP_MUST_USE Status verifyEcdsa(const EcdsaKey& key, Bytes digest,
                                   const EcdsaSignature& signature);

}  // namespace csprop
