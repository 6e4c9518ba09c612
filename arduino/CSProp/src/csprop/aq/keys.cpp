#include "keys.h"

#include "format.h"
#include "modular.h"
#include "transcript.h"
#include "wiping.h"

namespace csprop {

using namespace detail::aq;

namespace {

// An identity ends in this much of its digest.
constexpr size_t kCheckSize = 4;

// A name with its length byte, and then U.
struct Claim {
  // Takes at least one byte.
  explicit Claim(const uint8_t* start) : bytes(start, 1 + start[0] + kPointSize) {}

  Bytes name() const { return bytes.from(1).first(bytes.data[0]); }
  const uint8_t* commitment() const { return bytes.data + 1 + bytes.data[0]; }

  bool isOf(const char* expected) const {
    const Bytes wanted = bytesOf(expected);
    return wanted.size > 0 && name().size == wanted.size &&
           memcmp(name().data, wanted.data, wanted.size) == 0;
  }

  void digest(uint8_t* out, const uint8_t* authority) const {
    hash(out, Transcript("identity", {authority, kPointSize}, bytes));
  }

  Bytes bytes;
};

// Computes Y = hU + D, from public values alone.
AqStatus deriveKey(Affine& out, const uint8_t* digest, const Claim& claim,
                   const uint8_t* authority) {
  Element h;
  reduceScalar(h, digest);
  if (!decompress(out, claim.commitment()) || maskOfZero(h) != 0) {
    return AqStatus::kBadPoint;
  }
  multiplyPoint(out, out, h);
  Affine trusted;
  return decompress(trusted, authority) && addPoints(out, out, trusted) ? AqStatus::kOk
                                                                        : AqStatus::kBadPoint;
}

bool isAuthority(Bytes bytes) { return isExactly(bytes, kAuthorityKey, kHeaderSize + kPointSize); }

AqStatus checkKey(OwnKey& out, Bytes key, Bytes authority, const char* name) {
  constexpr size_t kClaimStart = kHeaderSize + kSize + kPointSize;
  if (!isAuthority(authority) || !startsAs(key, kNodeKey, kClaimStart + 1)) {
    return AqStatus::kMalformed;
  }
  const Claim claim(key.data + kClaimStart);
  read(out.secret, key.data + kHeaderSize);
  if (key.size != kClaimStart + claim.bytes.size || !reveal(maskOfScalar(out.secret))) {
    return AqStatus::kMalformed;
  }
  const uint8_t* trusted = authority.data + kHeaderSize;
  if (memcmp(key.data + kHeaderSize + kSize, trusted, kPointSize) != 0) {
    return AqStatus::kOtherAuthority;
  }
  if (!claim.isOf(name)) {
    return AqStatus::kOtherName;
  }
  claim.digest(out.digest, trusted);
  Affine derived;
  const AqStatus status = deriveKey(derived, out.digest, claim, trusted);
  if (!status.ok()) {
    return status;
  }
  Affine own;
  generator(own);
  multiplyPoint(own, own, out.secret);
  return reveal(maskOfSame(&own, &derived, sizeof own)) ? AqStatus::kOk : AqStatus::kBadKey;
}

AqStatus takeTable(Pair& pair, const AqTable& table) {
  pair.table = {};
  if (table.part == nullptr) {
    return AqStatus::kOk;
  }
  const bool isOwn = memcmp(table.owner, pair.own.digest, kSize) == 0;
  return isOwn && pair.table.take(table) ? AqStatus::kOk : AqStatus::kBadTable;
}

}  // namespace

AqStatus AqKey::receive(Bytes key, Bytes authority, const char* name) {
  const AqStatus status = wipingStack([&] { return checkKey(key_, key, authority, name); });
  isSet_ = status.ok();
  if (isSet_) {
    memcpy(authority_, authority.data + kHeaderSize, kPointSize);
  } else {
    detail::wipe(&key_, sizeof key_);
  }
  return status;
}

AqStatus AqPeer::derive(Bytes identity, Bytes authority, const char* name) {
  isSet_ = false;
  if (!isAuthority(authority) || !startsAs(identity, kIdentity, kHeaderSize + 1)) {
    return AqStatus::kMalformed;
  }
  const Claim claim(identity.data + kHeaderSize);
  if (identity.size != kHeaderSize + claim.bytes.size + kCheckSize) {
    return AqStatus::kMalformed;
  }
  memcpy(authority_, authority.data + kHeaderSize, kPointSize);
  claim.digest(key_.digest, authority_);
  if (memcmp(key_.digest, identity.data + identity.size - kCheckSize, kCheckSize) != 0) {
    return AqStatus::kOtherAuthority;
  }
  if (!claim.isOf(name)) {
    return AqStatus::kOtherName;
  }
  const AqStatus status = deriveKey(key_.point, key_.digest, claim, authority_);
  isSet_ = status.ok();
  return status;
}

AqStatus AqPairing::begin(const AqNode& node) {
  AqKey own;
  AqPeer peer;
  AqStatus status = node.key.size == 0 ? AqStatus(AqStatus::kNoKey)
                                       : own.receive(node.key, node.authority, node.name);
  status = status.ok() ? peer.derive(node.peer, node.authority, node.peerName) : status;
  status = status.ok() ? begin(own, peer) : status;
  status = status.ok() ? useTable(node.table) : status;
  if (!status.ok()) {
    end();
  }
  return status;
}

AqStatus AqPairing::begin(const AqKey& own, const AqPeer& peer) {
  end();
  if (!own.isSet_ || !peer.isSet_) {
    return AqStatus::kNoKey;
  }
  if (memcmp(own.authority_, peer.authority_, kPointSize) != 0) {
    return AqStatus::kOtherAuthority;
  }
  pair_.own = own.key_;
  pair_.peer = peer.key_;
  isSet_ = true;
  return AqStatus::kOk;
}

AqStatus AqPairing::useTable(const AqTable& table) {
  if (!isSet_) {
    return AqStatus::kNoKey;
  }
  return wipingStack([&] { return takeTable(pair_, table); }, kShallowStack);
}

AqStatus AqPairing::fixedKey(Buffer out) {
  if (!isSet_) {
    return AqStatus::kNoKey;
  }
  if (out.size < kAqKeySize) {
    return AqStatus::kNoRoom;
  }
  return wipingStack([&] {
    uint8_t shared[kPointSize];
    compress(shared, Inside::fixedSecret(*this));
    const Bytes own = pair_.own.digest;
    const Bytes peer = pair_.peer.digest;
    const bool isOwnLess = memcmp(own.data, peer.data, kSize) < 0;
    detail::aq::derive({out.data, kAqKeySize}, shared,
                       Transcript("fixed", isOwnLess ? own : peer, isOwnLess ? peer : own));
    return AqStatus::kOk;
  });
}

void AqPairing::end() {
  detail::wipe(&pair_.own, sizeof pair_.own);
  detail::wipe(&fixedSecret_, sizeof fixedSecret_);
  pair_.table = {};
  hasFixedSecret_ = false;
  isSet_ = false;
}

const Affine& Inside::fixedSecret(AqPairing& pairing) {
  if (!pairing.hasFixedSecret_) {
    multiplyPoint(pairing.fixedSecret_, pairing.pair_.peer.point, pairing.pair_.own.secret);
    pairing.hasFixedSecret_ = true;
  }
  return pairing.fixedSecret_;
}

}  // namespace csprop
