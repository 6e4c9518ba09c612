#include "transcript.h"

#include "../hash.h"
#include "format.h"

namespace csprop {
namespace detail {
namespace aq {
namespace {

constexpr uint8_t kInnerPad = 0x36;
constexpr uint8_t kOuterPad = 0x5c;

void feed(Hasher& hasher, const Transcript& input) {
  const Bytes prefix = bytesOf("CSProp AQ 1 ");
  const Bytes purpose = bytesOf(input.purpose);
  const uint8_t length[] = {static_cast<uint8_t>(prefix.size + purpose.size)};
  const uint8_t suite[] = {kSuite};
  hasher.update(length).update(prefix).update(purpose).update(suite);
  for (const Bytes& field : input.fields) {
    hasher.update(field);
  }
}

// One of HMAC's two hashes, with its key taken in. A key has kSize bytes at most.
class Padded : public Hasher {
 public:
  Padded(Bytes key, uint8_t pad) : Hasher(kSha256) {
    uint8_t block[2 * kSize];
    memset(block, pad, sizeof block);
    for (size_t i = 0; i < key.size; i++) {
      block[i] ^= key.data[i];
    }
    update(block);
  }
};

}  // namespace

void hash(uint8_t* out, Bytes message) { Hasher(kSha256).update(message).finish(out); }

void hash(uint8_t* out, const Transcript& input) {
  Hasher hasher(kSha256);
  feed(hasher, input);
  hasher.finish(out);
}

void extract(uint8_t* out, Bytes secret, Bytes more) {
  const Bytes inner = Padded({}, kInnerPad).update(secret).update(more).finish(out);
  Padded({}, kOuterPad).update(inner).finish(out);
}

void expand(Buffer out, const uint8_t* extracted, const Transcript& info, Bytes suffix) {
  const Padded inner({extracted, kSize}, kInnerPad);
  const Padded outer({extracted, kSize}, kOuterPad);
  Bytes last;
  uint8_t number[] = {1};
  for (uint8_t* block = out.data; block != out.data + out.size; block += kSize, number[0]++) {
    {
      Padded hasher = inner;
      feed(hasher.update(last), info);
      last = hasher.update(suffix).update(number).finish(block);
    }
    Padded(outer).update(last).finish(block);
  }
}

void derive(Buffer out, Bytes secret, const Transcript& info) {
  uint8_t extracted[kSize];
  extract(extracted, secret);
  expand(out, extracted, info);
}

}  // namespace aq
}  // namespace detail
}  // namespace csprop
