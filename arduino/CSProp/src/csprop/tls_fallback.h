// RSA for TLS with no gateway. Each call takes seven times the key's length of stack, and 500
// bytes.
#pragma once

#include "hash.h"
#include "key.h"

namespace csprop {
namespace detail {

// Verifies a v1.5 signature. If this returns true, the key has signed some message whose digest is
// now in `digest`, and the caller must compare that with its own.
bool recoverDigestInFull(uint8_t* digest, const Key& key, const Hash& hash, Bytes signature);

// Encrypts a v1.5-padded premaster of L bytes in place, under a checked key.
void encryptPremasterInFull(uint8_t* block, const Key& key);

}  // namespace detail
}  // namespace csprop
