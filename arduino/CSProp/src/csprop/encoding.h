// The encodings of a digest that RSA signs, from RFC 8017 section 9.
#pragma once

#include "hash.h"
#include "key.h"

namespace csprop {
namespace detail {

// What a Scheme stands for. PSS is reached through a pointer, so it is linked only if it is named.
class Encoding {
 public:
  static constexpr size_t kAnySalt = ~static_cast<size_t>(0);

  static Encoding pkcs1(const Hash& hash) { return {hash, nullptr, 0}; }
  static Encoding pss(const Hash& hash, size_t saltSize) { return {hash, encodesPss, saltSize}; }

  const Hash& hash() const { return *hash_; }
  bool isPss() const { return pss_ != nullptr; }

  // Checks the key, and that it is long enough for this encoding. All below need that to hold.
  CSPROP_MUST_USE Status check(const Key& key) const;

  // Tells whether L bytes encode a digest of the right size. It may overwrite them.
  bool encodes(const Key& key, uint8_t* encoded, const uint8_t* digest) const;

  // The same, for an encoding that is known to be PSS.
  bool encodesByPss(const Key& key, uint8_t* encoded, const uint8_t* digest) const {
    return pss_(*this, key, encoded, digest);
  }

  // Tells whether a piece, which ends before the digest, is that of a v1.5 encoding of `length`.
  bool fitsPkcs1(size_t length, size_t offset, Bytes piece) const;

 private:
  using PssCheck = bool (*)(const Encoding&, const Key&, uint8_t*, const uint8_t*);

  Encoding(const Hash& function, PssCheck pssCheck, size_t saltSize)
      : hash_(&function), pss_(pssCheck), saltSize_(saltSize) {}

  static bool encodesPss(const Encoding& self, const Key& key, uint8_t* encoded,
                         const uint8_t* digest);

  const Hash* hash_;
  PssCheck pss_;
  size_t saltSize_;
};

}  // namespace detail
}  // namespace csprop
