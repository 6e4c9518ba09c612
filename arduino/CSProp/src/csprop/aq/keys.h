// Self-certified keys. Keys and identities are the bytes inside the PEM blocks of `csprop.jar aq`.
// A name is UTF-8 in NFC, and is compared byte for byte.
//
// Every call that takes a secret uses up to 2.7 KB of stack, and wipes it afterwards. After a
// refusal, the object that was being set up holds nothing.
#pragma once

#include "aq_status.h"
#include "point.h"
#include "table.h"

namespace csprop {

// The length of an agreed key.
constexpr size_t kAqKeySize = 32;

namespace detail {
namespace aq {

struct OwnKey {
  Element secret;
  uint8_t digest[kSize];
};

struct PeerKey {
  Affine point;
  uint8_t digest[kSize];
};

struct Pair {
  OwnKey own;
  PeerKey peer;
  CheckedTable table;
};

class Draw;

// What the calls of AQ read. Each gives null for an object that is not set up.
struct Inside;

}  // namespace aq
}  // namespace detail

// All that `csprop.jar aq header` writes.
struct AqNode {
  Bytes authority;
  const char* name;
  Bytes key;
  const char* peerName;
  Bytes peer;
  AqTable table;
};

// This node's secret key, which is wiped when it is destroyed. RAM: 100 bytes.
class AqKey : detail::Uncopyable {
 public:
  AqKey() = default;
  ~AqKey() { detail::wipe(&key_, sizeof key_); }

  // Checks that this authority issued the key to this name, for two scalar multiplications.
  CSPROP_MUST_USE AqStatus receive(Bytes key, Bytes authority, const char* name);

 private:
  friend struct detail::aq::Inside;
  friend class AqPairing;

  detail::aq::OwnKey key_ = {};
  uint8_t authority_[detail::aq::kPointSize] = {};
  bool isSet_ = false;
};

// Another node's public key. RAM: 132 bytes.
class AqPeer {
 public:
  // Derives the key from an identity, for one scalar multiplication. The identity may come by any
  // untrusted way: nobody has the secret key of a forged one.
  CSPROP_MUST_USE AqStatus derive(Bytes identity, Bytes authority, const char* name);

 private:
  friend struct detail::aq::Inside;
  friend class AqPairing;

  detail::aq::PeerKey key_ = {};
  uint8_t authority_[detail::aq::kPointSize] = {};
  bool isSet_ = false;
};

// This node's key and one peer's. It holds copies, and wipes them when it is destroyed.
// RAM: 284 bytes.
class AqPairing : detail::Uncopyable {
 public:
  AqPairing() = default;
  ~AqPairing() { end(); }

  // Checks the node's key, derives its peer's, and checks and takes its table if it has one.
  CSPROP_MUST_USE AqStatus begin(const AqNode& node);

  // Pairs two keys of one authority, with no table.
  CSPROP_MUST_USE AqStatus begin(const AqKey& own, const AqPeer& peer);

  // Draws from a table that this key built, or from none for `AqTable{}`. It reads the whole
  // table, and refuses one that is damaged. A table for another receiver serves as one for any.
  // After a refusal, the pairing has no table. Each draw checks again all that it reads.
  CSPROP_MUST_USE AqStatus useTable(const AqTable& table);

  // Fixed AQ: writes kAqKeySize bytes that both nodes get with no message. They are the same every
  // time, so never encrypt under them without a fresh nonce. Either node's key reveals them.
  CSPROP_MUST_USE AqStatus fixedKey(Buffer out);

  // Wipes the keys.
  void end();

 private:
  friend struct detail::aq::Inside;

  detail::aq::Pair pair_ = {};
  detail::aq::Affine fixedSecret_ = {};
  bool hasFixedSecret_ = false;
  bool isSet_ = false;
};

struct detail::aq::Inside {
  static const OwnKey* of(const AqKey& key) { return key.isSet_ ? &key.key_ : nullptr; }
  static const PeerKey* of(const AqPeer& peer) { return peer.isSet_ ? &peer.key_ : nullptr; }
  static const Pair* of(const AqPairing& both) { return both.isSet_ ? &both.pair_ : nullptr; }

  // Gives x·Y for a pairing that is set up, which works it out once.
  static const Affine& fixedSecret(AqPairing& pairing);
};

}  // namespace csprop
