#include "tls_fallback.h"

#include <string.h>

#include "borrow.h"
#include "encoding.h"
#include "encrypt.h"

namespace csprop {
namespace detail {

bool recoverDigestInFull(uint8_t* digest, const Key& key, const Hash& hash, Bytes signature,
                         Buffer idle) {
  const Encoding encoding = Encoding::pkcs1(hash);
  if (!encoding.check(key).ok() || signature.size != key.length() ||
      !isBelowModulus(key, signature.data)) {
    return false;
  }
  bool holds = false;
  const size_t size = Power::sizeToRaise(key);
  borrow(size, idle, [&](Room room) {
    Power power(key, signature.data, Scratch::within({room.data, size}));
    power.raise(key.exponent());
    uint8_t* encoded = power.bytes();
    memcpy(digest, encoded + key.length() - hash.size, hash.size);
    holds = encoding.encodes(key, encoded, digest);
  });
  return holds;
}

void encryptPremasterInFull(uint8_t* block, const Key& key, Buffer idle) {
  repadPremaster(block, key, key.exponent());
  const size_t size = Power::sizeToRaise(key);
  borrow(size, idle, [&](Room room) {
    raiseSecret(block, key, key.exponent(), Scratch::within({room.data, size}));
  });
}

}  // namespace detail
}  // namespace csprop
