// Records as the validator holds them, and views of their data.
#pragma once

#include "../curve/ecdsa_key.h"
#include "../hash.h"
#include "../key.h"
#include "name.h"

namespace csprop {
namespace detail {
namespace dns {

enum Type : uint16_t {
  kNs = 2,
  kCname = 5,
  kSoa = 6,
  kPtr = 12,
  kDname = 39,
  kOpt = 41,
  kDs = 43,
  kRrsig = 46,
  kNsec = 47,
  kDnskey = 48,
  kNsec3 = 50,
  kCds = 59,
  kCdnskey = 60,
};

enum CurveAlgorithm : uint8_t { kEcdsaP256 = 13, kEcdsaP384, kEd25519, kEd448 };

constexpr uint16_t kClassIn = 1;

enum class Section : uint8_t { kAnswer, kAuthority };

// A record of class IN. Its owner and its data are in canonical form, and the data of DS, DNSKEY,
// RRSIG, NSEC, NSEC3, CNAME and DNAME records is known to hold its fields.
struct Record {
  Record* next;
  Name owner;
  Bytes data;
  const Record* signedBy;  // For an RRSIG: the key, perhaps untrusted, under which it holds.
  uint32_t ttl;
  uint16_t type;
  uint16_t number;  // For an RRSIG, its place among them; for a DNSKEY, its key tag.
  Section section;
  bool isEntryKey;  // For a DNSKEY: a trusted DS vouches for it, and it is not too weak.
  bool isKnown;     // For the first DNSKEY of a set: an earlier lookup validated that set.
  bool isAnswer;
};

// A list of records, for a range-based for.
struct Records {
  struct Position {
    Record& operator*() const { return *record; }
    void operator++() { record = record->next; }
    bool operator!=(Position other) const { return record != other.record; }

    Record* record;
  };

  Position begin() const { return {first}; }
  static Position end() { return {nullptr}; }

  // Returns the first of a set, or null.
  Record* find(Section section, Name owner, uint16_t type) const;

  // The same in either section.
  Record* find(Name owner, uint16_t type) const;

  Record* first;
};

struct Rrsig {
  static constexpr size_t kFixedSize = 18;

  uint16_t typeCovered() const { return load16(data.data); }
  uint8_t algorithm() const { return data.data[2]; }
  size_t labels() const { return data.data[3]; }
  uint32_t originalTtl() const { return load32(data.data + 4); }
  uint32_t expiry() const { return load32(data.data + 8); }
  uint32_t inception() const { return load32(data.data + 12); }
  uint16_t keyTag() const { return load16(data.data + 16); }
  Name signer() const { return Name(data.data + kFixedSize); }
  Bytes signedFields() const { return data.first(kFixedSize + signer().wire().size); }
  Bytes signature() const { return data.from(signedFields().size); }

  Bytes data;
};

struct Dnskey {
  static constexpr size_t kFixedSize = 4;

  uint8_t algorithm() const { return data.data[3]; }
  Bytes publicKey() const { return data.from(kFixedSize); }
  bool hasSepFlag() const { return (data.data[1] & 1) != 0; }
  uint16_t computeTag() const;

  // Tells whether it is a zone key of a supported algorithm, and not revoked.
  bool maySign() const;

  // Reads an RSA key by RFC 3110. A malformed one fails its check.
  Key rsa() const;

  // Reads an ECDSA key by RFC 6605, which has no 04 in front. A malformed one fails its check.
  EcdsaKey ecdsa(const Curve& curve) const {
    return {curve, publicKey().size == 2 * curve.size() ? publicKey() : Bytes()};
  }

  // Tells whether it is RSA with fewer than 1024 bits.
  bool isShort() const;

  Bytes data;
};

struct Ds {
  static constexpr size_t kFixedSize = 4;

  uint16_t keyTag() const { return load16(data.data); }
  uint8_t algorithm() const { return data.data[2]; }

  // Null unless both the digest's type and the key's algorithm are supported.
  const Hash* hash() const;

  // Compares only the tag and the algorithm.
  bool names(const Record& key) const;

  bool vouchesFor(const Record& key) const;

  Bytes data;
};

// The type bitmap of an NSEC or NSEC3 record.
struct Types {
  bool isWellFormed() const;
  bool has(uint16_t type) const;

  // Tells whether this is the parent's side of a zone cut.
  bool isDelegation() const { return has(kNs) && !has(kSoa); }
  bool isUnsignedDelegation() const { return isDelegation() && !has(kDs); }

  // Tells whether the names below are not this zone's to deny (RFC 6840 section 4.1).
  bool endsAuthority() const { return isDelegation() || has(kDname); }

  // Tells whether these types rule out an answer of this one.
  bool lack(uint16_t type, Name name) const;

  Bytes data;
};

struct Nsec {
  Name next() const { return Name(data.data); }
  Types types() const { return {data.from(next().wire().size)}; }

  Bytes data;
};

struct Nsec3 {
  static constexpr size_t kFixedSize = 5;

  bool isWellFormed() const;
  uint8_t algorithm() const { return data.data[0]; }
  uint8_t flags() const { return data.data[1]; }
  uint16_t iterations() const { return load16(data.data + 2); }
  Bytes salt() const { return {data.data + kFixedSize, data.data[4]}; }
  Bytes next() const { return {salt().data + salt().size + 1, salt().data[salt().size]}; }
  Types types() const { return {data.from(kFixedSize + salt().size + 1 + next().size)}; }

  Bytes data;
};

// Returns the hash of an RSA algorithm, and null for any other.
const Hash* rsaHash(uint8_t algorithm);

// Returns the curve of an ECDSA algorithm, and null for any other.
const Curve* ecdsaCurve(uint8_t algorithm);

// Returns the hash of an RSA or ECDSA algorithm, and null for any other.
const Hash* signedHash(uint8_t algorithm);

// Tells whether an algorithm is one of the two that RFC 9905 makes insecure.
inline bool isSha1(uint8_t algorithm) { return algorithm == 5 || algorithm == 7; }

// Orders bytes as RFC 4034 section 6.3 does.
int compare(Bytes a, Bytes b);

}  // namespace dns
}  // namespace detail
}  // namespace csprop
