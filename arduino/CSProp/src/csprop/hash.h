#pragma once

#include "bytes.h"

namespace csprop {

class Hash;

namespace detail {

struct HashParts {
  uint8_t size;
  uint8_t blockSize;
  uint8_t stateWords;
  const uint32_t* initial;
  void (*compress)(uint32_t* state, const uint8_t* block);
  Bytes pkcs1Prefix;  // What lies between the FF bytes and the digest: 00 and a DigestInfo.
};

inline const HashParts& partsOf(const Hash& hash);

}  // namespace detail

// A hash function: one of the constants below. Only those that a sketch names are linked.
class Hash : private detail::HashParts {
 public:
  // Room for any digest, in bytes.
  static constexpr size_t kMaxSize = 64;

  constexpr explicit Hash(const detail::HashParts& parts) : HashParts(parts) {}

  // The length of a digest, in bytes.
  using HashParts::size;

 private:
  friend const detail::HashParts& detail::partsOf(const Hash& hash);
};

extern const Hash kSha1;  // Open to collisions, and here because DNSSEC zones still use it.
extern const Hash kSha224;
extern const Hash kSha256;
extern const Hash kSha384;
extern const Hash kSha512;

// Hashes one message that arrives in pieces, of less than 4 GiB in all.
// RAM: 200 bytes, and 400 of stack.
class Hasher {
 public:
  explicit Hasher(const Hash& hash);

  // Takes the message's next bytes, of any size and at any address.
  Hasher& update(Bytes piece);

  // Writes hash.size bytes, and returns a view of them. The hasher is then spent.
  Bytes finish(uint8_t* digest);

 private:
  const detail::HashParts& hash_;
  uint32_t count_ = 0;
  uint32_t state_[16];
  uint8_t block_[128];
};

namespace detail {

inline const HashParts& partsOf(const Hash& hash) { return hash; }

// A Hasher's two steps, on a state that is kept elsewhere. `used` bytes of the block are waiting,
// and `count` is the length of the whole message.
void absorb(const HashParts& hash, uint32_t* state, uint8_t* block, size_t used, Bytes piece);
void finishHash(const HashParts& hash, uint32_t* state, uint8_t* block, uint32_t count,
                uint8_t* digest);

// XORs `target` with MGF1 of `seed`, by RFC 8017 appendix B.2.1.
void applyMask(Buffer target, const Hash& hash, Bytes seed);

}  // namespace detail
}  // namespace csprop
