// ChaCha20 and Poly1305 by RFC 8439. Every key encrypts one message, so the nonce is always zero.
// No branch or address depends on a key or a message.
#pragma once

#include "element.h"

namespace csprop {
namespace detail {
namespace aq {

constexpr size_t kTagSize = 16;

// XORs the key's stream into the text, from the stream's block of this number.
void applyStream(Buffer text, const uint8_t* key, uint32_t firstBlock);

// Writes Poly1305's tag of a ciphertext, padded as the AEAD has it with no associated data.
void authenticate(uint8_t* tag, const uint8_t* oneTimeKey, Bytes ciphertext);

}  // namespace aq
}  // namespace detail
}  // namespace csprop
