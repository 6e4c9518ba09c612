// BearSSL's methods for SHA-256, on this library's kernel, which is faster on a Cortex-M0+.
#pragma once

#include <string.h>

#include "hash.h"

namespace csprop {
namespace detail {

inline void updateBearSslSha256(const br_hash_class** context, const void* data, size_t size) {
  auto* hash = reinterpret_cast<br_sha256_context*>(context);
  const size_t used = static_cast<size_t>(hash->count) % sizeof hash->buf;
  absorb(partsOf(kSha256), hash->val, hash->buf, used, {static_cast<const uint8_t*>(data), size});
  hash->count += size;
}

// The hash may go on afterwards, so this works on a copy.
inline void finishBearSslSha256(const br_hash_class* const* context, void* digest) {
  br_sha256_context hash = *reinterpret_cast<const br_sha256_context*>(context);
  finishHash(partsOf(kSha256), hash.val, hash.buf, static_cast<uint32_t>(hash.count),
             static_cast<uint8_t*>(digest));
}

}  // namespace detail
}  // namespace csprop
