#include "encoding.h"

#include <string.h>

namespace csprop {
namespace detail {
namespace {

constexpr size_t kMinPkcs1Padding = 10;  // 00 01, and at least eight FF.
constexpr uint8_t kPssTrailer = 0xbc;

// A PSS encoding has one bit fewer than N, which makes it a byte shorter when N has 8k+1 bits.
size_t pssSize(const Key& key) { return (key.bits() + 6) / 8; }

}  // namespace

Status Encoding::check(const Key& key) const {
  if (!key.check().ok()) {
    return Status::kBadKey;
  }
  const bool fits =
      isPss() ? pssSize(key) >= hash_->size + 2U
              : key.length() >= hash_->size + partsOf(*hash_).pkcs1Prefix.size + kMinPkcs1Padding;
  return fits ? Status::kOk : Status::kKeyTooShort;
}

// A v1.5 encoding is compared whole and never parsed: under e_low = 3, any slack in a parser lets
// a cube root pass as a signature.
bool Encoding::encodes(const Key& key, uint8_t* encoded, const uint8_t* digest) const {
  if (isPss()) {
    return encodesByPss(key, encoded, digest);
  }
  const size_t digestStart = key.length() - hash_->size;
  return fitsPkcs1(key.length(), 0, {encoded, digestStart}) &&
         memcmp(encoded + digestStart, digest, hash_->size) == 0;
}

// 00 01, a run of FF, and the hash's prefix.
bool Encoding::fitsPkcs1(size_t length, size_t offset, Bytes piece) const {
  const size_t prefixStart = length - hash_->size - partsOf(*hash_).pkcs1Prefix.size;
  for (size_t i = offset; i < offset + piece.size; i++) {
    size_t expected = i < 2 ? i : 0xff;
    if (i >= prefixStart) {
      expected = partsOf(*hash_).pkcs1Prefix.data[i - prefixStart];
    }
    if (piece.data[i - offset] != expected) {
      return false;
    }
  }
  return true;
}

// RFC 8017 section 9.1.2. Every bit of the encoding is either checked or salt.
bool Encoding::encodesPss(const Encoding& self, const Key& key, uint8_t* encoded,
                          const uint8_t* digest) {
  const Hash& hash = self.hash();
  const size_t topBits = (key.bits() - 1) % 8;
  if (encoded[0] >> topBits != 0 || encoded[key.length() - 1] != kPssTrailer) {
    return false;
  }
  const Buffer block(encoded + key.length() - pssSize(key), pssSize(key) - hash.size - 1);
  const Bytes seed(block.data + block.size, hash.size);
  applyMask(block, hash, seed);
  if (topBits != 0) {
    block.data[0] &= static_cast<uint8_t>((1U << topBits) - 1);
  }

  size_t separator = 0;
  while (separator < block.size - 1 && block.data[separator] == 0) {
    separator++;
  }
  const Bytes salt = Bytes(block.data, block.size).from(separator + 1);
  if (block.data[separator] != 1 || (self.saltSize_ != kAnySalt && salt.size != self.saltSize_)) {
    return false;
  }
  const uint8_t zeros[8] = {};
  uint8_t expected[Hash::kMaxSize];
  Hasher(hash).update(zeros).update({digest, hash.size}).update(salt).finish(expected);
  return memcmp(expected, seed.data, seed.size) == 0;
}

}  // namespace detail
}  // namespace csprop
