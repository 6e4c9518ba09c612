#include "tls_fallback.h"

#include <string.h>

#include "encoding.h"
#include "encrypt.h"
#include "power.h"

namespace csprop {
namespace detail {

bool recoverDigestInFull(uint8_t* digest, const Key& key, const Hash& hash, Bytes signature) {
  const Encoding encoding = Encoding::pkcs1(hash);
  if (!encoding.check(key).ok() || signature.size != key.length() ||
      !isBelowModulus(key, signature.data)) {
    return false;
  }
  const size_t size = Power::sizeToRaise(key);
  Power power(key, signature.data,
              Scratch::within({static_cast<uint8_t*>(__builtin_alloca(size)), size}));
  power.raise(key.exponent());
  uint8_t* encoded = power.bytes();
  memcpy(digest, encoded + key.length() - hash.size, hash.size);
  return encoding.encodes(key, encoded, digest);
}

void encryptPremasterInFull(uint8_t* block, const Key& key) {
  const size_t size = Power::sizeToRaise(key);
  repadPremaster(block, key, key.exponent());
  raiseSecret(block, key, key.exponent(),
              Scratch::within({static_cast<uint8_t*>(__builtin_alloca(size)), size}));
}

}  // namespace detail
}  // namespace csprop
