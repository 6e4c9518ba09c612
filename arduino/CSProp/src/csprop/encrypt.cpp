#include "encrypt.h"

#include <string.h>

#include "power.h"
#include "proof.h"

namespace csprop {
namespace {

using detail::Header;
using detail::Scratch;

static_assert(kPartialHeaderSize == Header::kSize, "a partial ciphertext has a proof's header");

// RFC 8017 section 7.1.1: 00, the masked seed, then masked: the label's hash, zeros, 01, message.
Status pad(Buffer block, Bytes message, Random& random, const Hash& hash) {
  const size_t overhead = 2U * hash.size + 2;
  if (block.size < overhead || message.size > block.size - overhead) {
    return Status::kKeyTooShort;
  }
  const Buffer seed(block.data + 1, hash.size);
  const Buffer body(seed.data + seed.size, block.size - 1 - seed.size);
  memset(block.data, 0, block.size);
  const Status status = random.fill(seed);
  if (!status.ok()) {
    return status;
  }
  Hasher(hash).finish(body.data);
  body.data[body.size - message.size - 1] = 1;
  if (message.size > 0) {
    memcpy(body.data + body.size - message.size, message.data, message.size);
  }
  detail::applyMask(body, hash, {seed.data, seed.size});
  detail::applyMask(seed, hash, {body.data, body.size});
  return Status::kOk;
}

Status encryptTo(Buffer out, const Key& key, Bytes exponent, Bytes message, Random& random,
                 Scratch workspace, const Hash& hash) {
  if (out.size < key.length() || !workspace.fits(key)) {
    return Status::kNoRoom;
  }
  const Status status = pad({out.data, key.length()}, message, random, hash);
  if (status.ok()) {
    detail::raiseSecret(out.data, key, exponent, workspace);
  }
  return status;
}

}  // namespace

Status encryptPartial(Buffer out, const Key& key, Bytes message, Random& random, Scratch workspace,
                      const Hash& hash) {
  if (!key.check().ok()) {
    return Status::kBadKey;
  }
  if (out.size < Header::kSize) {
    return Status::kNoRoom;
  }
  const uint16_t factor = detail::smallFactor(key);
  const Header header = {0, factor != 0 ? factor : detail::shortExponent(key)};
  if (header.lowExponent < key.minExponent()) {
    return Status::kBadLowExponent;
  }
  header.write(out.data);
  const Buffer number(out.data + Header::kSize, out.size - Header::kSize);
  return encryptTo(number, key, {out.data, Header::kSize}, message, random, workspace, hash);
}

Status encrypt(Buffer out, const Key& key, Bytes message, Random& random, Scratch workspace,
               const Hash& hash) {
  return key.check().ok() ? encryptTo(out, key, key.exponent(), message, random, workspace, hash)
                          : Status::kBadKey;
}

}  // namespace csprop
