#include "record.h"

#include <string.h>

namespace csprop {
namespace detail {
namespace dns {
namespace {

constexpr uint16_t kZoneKey = 0x0100;
constexpr uint16_t kRevoked = 0x0080;
constexpr uint8_t kProtocol = 3;
constexpr size_t kMaxWindow = 32;

// Ed448 counts even with no verifier: then it is an error, and never insecure.
bool isSupported(uint8_t algorithm) {
  return rsaHash(algorithm) != nullptr || (algorithm >= kEcdsaP256 && algorithm <= kEd448);
}

}  // namespace

const Hash* rsaHash(uint8_t algorithm) {
  switch (algorithm) {
    case 5:
    case 7:
      return &kSha1;
    case 8:
      return &kSha256;
    case 10:
      return &kSha512;
    default:
      return nullptr;
  }
}

const Curve* ecdsaCurve(uint8_t algorithm) {
  if (algorithm == kEcdsaP256) {
    return &kP256;
  }
  return algorithm == kEcdsaP384 ? &kP384 : nullptr;
}

const Hash* signedHash(uint8_t algorithm) {
  if (algorithm == kEcdsaP256) {
    return &kSha256;
  }
  return algorithm == kEcdsaP384 ? &kSha384 : rsaHash(algorithm);
}

int compare(Bytes a, Bytes b) {
  const int order = memcmp(a.data, b.data, smaller(a.size, b.size));
  if (order != 0 || a.size == b.size) {
    return order;
  }
  return a.size < b.size ? -1 : 1;
}

Record* Records::find(Section section, Name owner, uint16_t type) const {
  for (Record& record : *this) {
    if (record.type == type && record.section == section && record.owner == owner) {
      return &record;
    }
  }
  return nullptr;
}

Record* Records::find(Name owner, uint16_t type) const {
  Record* answer = find(Section::kAnswer, owner, type);
  return answer != nullptr ? answer : find(Section::kAuthority, owner, type);
}

uint16_t Dnskey::computeTag() const {
  uint32_t sum = 0;
  for (size_t i = 0; i < data.size; i++) {
    sum += static_cast<uint32_t>(data.data[i]) << (i % 2 == 0 ? 8 : 0);
  }
  return static_cast<uint16_t>(sum + (sum >> 16));
}

bool Dnskey::maySign() const {
  return (load16(data.data) & (kZoneKey | kRevoked)) == kZoneKey && data.data[2] == kProtocol &&
         data.size > kFixedSize && isSupported(algorithm());
}

Key Dnskey::rsa() const {
  const Bytes key = publicKey();
  if (key.size >= 3) {
    const size_t start = key.data[0] == 0 ? 3 : 1;
    const size_t size = key.data[0] == 0 ? load16(key.data + 1) : key.data[0];
    if (size <= key.size - start) {
      return {key.from(start + size), key.from(start).first(size)};
    }
  }
  return {Bytes(), Bytes()};
}

bool Dnskey::isShort() const {
  if (rsaHash(algorithm()) == nullptr || publicKey().size < 3) {
    return false;
  }
  const Key key = rsa();
  return key.length() <= 128 && key.bits() < 1024;
}

const Hash* Ds::hash() const {
  const Hash* const byType[] = {nullptr, &kSha1, &kSha256, nullptr, &kSha384};
  return isSupported(algorithm()) && data.data[3] <= 4 ? byType[data.data[3]] : nullptr;
}

bool Ds::names(const Record& key) const {
  return keyTag() == key.number && algorithm() == Dnskey{key.data}.algorithm();
}

bool Ds::vouchesFor(const Record& key) const {
  uint8_t digest[Hash::kMaxSize];
  return hash() != nullptr && names(key) &&
         compare(data.from(kFixedSize),
                 Hasher(*hash()).update(key.owner.wire()).update(key.data).finish(digest)) == 0;
}

bool Types::isWellFormed() const {
  int last = -1;
  for (Bytes rest = data; rest.size > 0; rest = rest.from(2U + rest.data[1])) {
    if (rest.size < 2 || rest.data[0] <= last || rest.data[1] > kMaxWindow ||
        rest.data[1] > rest.size - 2) {
      return false;
    }
    last = rest.data[0];
  }
  return true;
}

bool Types::has(uint16_t type) const {
  const size_t offset = type % 256 / 8;
  for (Bytes rest = data; rest.size > 0; rest = rest.from(2U + rest.data[1])) {
    if (rest.data[0] == type / 256) {
      return offset < rest.data[1] && (rest.data[2 + offset] << (type % 8) & 0x80) != 0;
    }
  }
  return false;
}

bool Types::lack(uint16_t type, Name name) const {
  if (has(type) || has(kCname)) {
    return false;
  }
  // At a cut the parent speaks only for DS, and the child for all else. The root has no parent.
  return type == kDs ? !has(kSoa) || name.labels() == 0 : !isDelegation();
}

bool Nsec3::isWellFormed() const {
  return data.size > kFixedSize && data.size > kFixedSize + salt().size &&
         data.size > kFixedSize + salt().size + next().size && types().isWellFormed();
}

}  // namespace dns
}  // namespace detail
}  // namespace csprop
