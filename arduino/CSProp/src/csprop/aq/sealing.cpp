#include "sealing.h"

#include "cipher.h"
#include "format.h"
#include "modular.h"
#include "wiping.h"

namespace csprop {

using namespace detail::aq;

namespace {

constexpr size_t kEciesStart = kHeaderSize + kPointSize;

static_assert(kSigncryptionOverhead == kHeaderSize + 2 * kSize, "r and s");
static_assert(kEciesOverhead == kEciesStart + kTagSize, "P and the tag");

bool fits(Buffer out, Bytes message, size_t overhead) {
  return out.size >= overhead && out.size - overhead >= message.size;
}

size_t depthOf(const Pair& pair) {
  return isFor(pair.table, pair.peer) ? kShallowStack : kDeepStack;
}

Buffer moveTo(uint8_t* place, Bytes text) {
  if (text.size > 0) {
    memmove(place, text.data, text.size);
  }
  return {place, text.size};
}

// The keys k_e and k_m of one signcrypted message.
class MessageKeys {
 public:
  MessageKeys(const Affine& shared, Bytes sender, Bytes receiver)
      : sender_(sender), receiver_(receiver) {
    uint8_t secret[kPointSize];
    compress(secret, shared);
    derive(keys_, secret, Transcript("signcryption", sender, receiver));
  }

  void crypt(Buffer text) const { applyStream(text, keys_, 0); }

  void challenge(Element& r, Bytes messageHash) const {
    uint8_t digest[kSize];
    hash(digest, Transcript("challenge", sender_, receiver_, {keys_ + kSize, kSize}, messageHash));
    reduceScalar(r, digest);
  }

 private:
  Bytes sender_;
  Bytes receiver_;
  uint8_t keys_[2 * kSize] = {};
};

// s = p / (r + x).
AqStatus signcryptTo(uint8_t* out, const Pair& pair, Bytes message, const AqFreshness& freshness) {
  uint8_t messageHash[kSize];
  hash(messageHash, message);
  const Transcript use("nonce signcryption", pair.peer.digest, messageHash);
  // Any other table would save nothing, and give a p that no point on the curve vouches for.
  const CheckedTable none;
  Draw draw(isFor(pair.table, pair.peer) ? pair.table : none, use);
  const AqStatus status = draw.start(freshness, &pair.own);
  for (; status.ok(); draw.next()) {
    Affine shared;
    if (!draw.timesKey(shared, pair.peer)) {
      return AqStatus::kBadTable;
    }
    const MessageKeys keys(shared, pair.own.digest, pair.peer.digest);
    Element r;
    Element s;
    keys.challenge(r, messageHash);
    addScalars(s, r, pair.own.secret);
    if (reveal(maskOfZero(r) | maskOfZero(s))) {
      continue;
    }
    invertScalar(s);
    Element p;
    if (!draw.scalar(p)) {
      return AqStatus::kBadTable;
    }
    multiplyScalars(s, s, p);
    keys.crypt(moveTo(out + kSigncryptionOverhead, message));
    writeHeader(out, kSigncryption);
    write(out + kHeaderSize, r);
    write(out + kHeaderSize + kSize, s);
    break;
  }
  return status;
}

// Z = s·x·(Y + rG).
AqStatus openSigncryptedTo(uint8_t* out, const Pair& pair, Bytes sealed) {
  Element r;
  Element s;
  read(r, sealed.data + kHeaderSize);
  read(s, sealed.data + kHeaderSize + kSize);
  if ((maskOfScalar(r) & maskOfScalar(s)) == 0) {
    return AqStatus::kMalformed;
  }
  Affine shared;
  generator(shared);
  multiplyPoint(shared, shared, r);
  if (!addPoints(shared, shared, pair.peer.point)) {
    return AqStatus::kNotAuthentic;
  }
  multiplyScalars(s, s, pair.own.secret);
  multiplyPoint(shared, shared, s);
  const MessageKeys keys(shared, pair.peer.digest, pair.own.digest);
  const Buffer message = moveTo(out, sealed.from(kSigncryptionOverhead));
  keys.crypt(message);
  uint8_t messageHash[kSize];
  hash(messageHash, Bytes(message.data, message.size));
  keys.challenge(s, messageHash);
  if (reveal(maskOfSame(&r, &s, sizeof r))) {
    return AqStatus::kOk;
  }
  if (message.size > 0) {
    detail::wipe(message.data, message.size);
  }
  return AqStatus::kNotAuthentic;
}

// The key of one ECIES message, for ChaCha20-Poly1305.
class EciesKey {
 public:
  EciesKey(const Affine& shared, Bytes receiver, Bytes ephemeral, Bytes context) {
    uint8_t secret[kPointSize];
    compress(secret, shared);
    derive(key_, secret, Transcript("ecies", receiver, ephemeral, context));
  }

  void crypt(Buffer text) const { applyStream(text, key_, 1); }

  void tag(uint8_t* out, Bytes ciphertext) const {
    uint8_t oneTimeKey[kSize] = {};
    applyStream(oneTimeKey, key_, 0);
    authenticate(out, oneTimeKey, ciphertext);
  }

 private:
  uint8_t key_[kSize] = {};
};

AqStatus sealEciesTo(uint8_t* out, const OwnKey* sender, const PeerKey& receiver,
                     const CheckedTable& table, Bytes context, Bytes message,
                     const AqFreshness& freshness) {
  uint8_t messageHash[kSize];
  hash(messageHash, message);
  const Transcript use("nonce ecies", receiver.digest, messageHash, context);
  Draw draw(table, use);
  const AqStatus status = draw.start(freshness, sender);
  if (!status.ok()) {
    return status;
  }
  Affine point;
  if (!draw.timesGenerator(point)) {
    return AqStatus::kBadTable;
  }
  uint8_t ephemeral[kPointSize];
  compress(ephemeral, point);
  if (!draw.timesKey(point, receiver)) {
    return AqStatus::kBadTable;
  }
  const EciesKey key(point, receiver.digest, ephemeral, context);
  const Buffer text = moveTo(out + kEciesStart, message);
  key.crypt(text);
  key.tag(text.data + text.size, {text.data, text.size});
  writeHeader(out, kEcies);
  memcpy(out + kHeaderSize, ephemeral, kPointSize);
  return AqStatus::kOk;
}

AqStatus openEciesTo(uint8_t* out, const OwnKey& receiver, Bytes context, Bytes sealed) {
  const Bytes ephemeral = sealed.from(kHeaderSize).first(kPointSize);
  Affine shared;
  if (!decompress(shared, ephemeral.data)) {
    return AqStatus::kBadPoint;
  }
  multiplyPoint(shared, shared, receiver.secret);
  const EciesKey key(shared, receiver.digest, ephemeral, context);
  const Bytes text = sealed.from(kEciesStart).first(sealed.size - kEciesOverhead);
  uint8_t tag[kTagSize];
  key.tag(tag, text);
  if (!reveal(maskOfSame(tag, text.data + text.size, kTagSize))) {
    return AqStatus::kNotAuthentic;
  }
  key.crypt(moveTo(out, text));
  return AqStatus::kOk;
}

AqStatus maySeal(const void* keys, Buffer out, Bytes message, size_t overhead) {
  if (keys == nullptr) {
    return AqStatus::kNoKey;
  }
  return fits(out, message, overhead) ? AqStatus::kOk : AqStatus::kNoRoom;
}

AqStatus mayOpen(const void* keys, Buffer out, Bytes sealed, Kind kind, size_t overhead) {
  if (keys == nullptr) {
    return AqStatus::kNoKey;
  }
  if (!startsAs(sealed, kind, overhead)) {
    return AqStatus::kMalformed;
  }
  return out.size >= sealed.size - overhead ? AqStatus::kOk : AqStatus::kNoRoom;
}

}  // namespace

AqStatus signcrypt(Buffer out, const AqPairing& pairing, Bytes message,
                   const AqFreshness& freshness) {
  const Pair* pair = Inside::of(pairing);
  const AqStatus status = maySeal(pair, out, message, kSigncryptionOverhead);
  const auto work = [&] { return signcryptTo(out.data, *pair, message, freshness); };
  return status.ok() ? wipingStack(work, depthOf(*pair)) : status;
}

AqStatus openSigncrypted(Buffer out, const AqPairing& pairing, Bytes sealed) {
  const Pair* pair = Inside::of(pairing);
  const AqStatus status = mayOpen(pair, out, sealed, kSigncryption, kSigncryptionOverhead);
  const auto work = [&] { return openSigncryptedTo(out.data, *pair, sealed); };
  return status.ok() ? wipingStack(work) : status;
}

AqStatus sealEcies(Buffer out, const AqPairing& pairing, Bytes context, Bytes message,
                   const AqFreshness& freshness) {
  const Pair* pair = Inside::of(pairing);
  const AqStatus status = maySeal(pair, out, message, kEciesOverhead);
  const auto work = [&] {
    return sealEciesTo(out.data, &pair->own, pair->peer, pair->table, context, message, freshness);
  };
  return status.ok() ? wipingStack(work, depthOf(*pair)) : status;
}

AqStatus sealEcies(Buffer out, const AqPeer& receiver, Bytes context, Bytes message,
                   const AqFreshness& freshness) {
  const PeerKey* key = Inside::of(receiver);
  const AqStatus status = maySeal(key, out, message, kEciesOverhead);
  const auto work = [&] {
    return sealEciesTo(out.data, nullptr, *key, {}, context, message, freshness);
  };
  return status.ok() ? wipingStack(work) : status;
}

AqStatus openEcies(Buffer out, const AqKey& receiver, Bytes context, Bytes sealed) {
  const OwnKey* key = Inside::of(receiver);
  const AqStatus status = mayOpen(key, out, sealed, kEcies, kEciesOverhead);
  const auto work = [&] { return openEciesTo(out.data, *key, context, sealed); };
  return status.ok() ? wipingStack(work) : status;
}

}  // namespace csprop
