// RSA for TLS with no gateway. Each call works in `idle` memory if that has seven times the key's
// length, and otherwise on the stack.
#pragma once

#include "hash.h"
#include "power.h"

namespace csprop {
namespace detail {

// What the longest key takes of it.
constexpr size_t kFallbackSize = Power::kNumbersToRaise * Key::kMaxBits / 8;

// Verifies a v1.5 signature. If this returns true, the key has signed some message whose digest is
// now in `digest`, and the caller must compare that with its own.
bool recoverDigestInFull(uint8_t* digest, const Key& key, const Hash& hash, Bytes signature,
                         Buffer idle);

// Encrypts a v1.5-padded premaster of L bytes in place, under a checked key.
void encryptPremasterInFull(uint8_t* block, const Key& key, Buffer idle);

}  // namespace detail
}  // namespace csprop
