#pragma once

#include "encoding.h"

namespace csprop {

class Scheme;

namespace detail {
inline const Encoding& encodingOf(const Scheme& scheme);
}  // namespace detail

// A signature's padding and hash, from RFC 8017. The sketch fixes it, and never takes it from the
// gateway. The code of PSS is linked only if it is named.
class Scheme {
 public:
  static constexpr size_t kAnySalt = detail::Encoding::kAnySalt;

  // RSASSA-PKCS1-v1_5.
  static Scheme pkcs1(const Hash& hash) { return Scheme(detail::Encoding::pkcs1(hash)); }

  // RSASSA-PSS, with the same hash in MGF1. A salt size is in bytes, and any other is refused.
  static Scheme pss(const Hash& hash, size_t saltSize = kAnySalt) {
    return Scheme(detail::Encoding::pss(hash, saltSize));
  }

  // The hash that makes the digest to check.
  const Hash& hash() const { return encoding_.hash(); }

 private:
  friend const detail::Encoding& detail::encodingOf(const Scheme& scheme);

  explicit Scheme(const detail::Encoding& encoding) : encoding_(encoding) {}

  detail::Encoding encoding_;
};

inline const detail::Encoding& detail::encodingOf(const Scheme& scheme) { return scheme.encoding_; }

}  // namespace csprop
