#include "random.h"

#include <string.h>

#include "hash.h"

namespace csprop {
namespace {

constexpr size_t kDraw = 32;

// In 64 random bytes about 8 pairs are equal, and more than 31 in about one sample in 10^8. Two
// equal draws have 32 such pairs, and any shorter period or stuck stretch has more.
bool looksRandom(Bytes sample) {
  size_t equalPairs = 0;
  for (size_t i = 0; i < sample.size; i++) {
    for (size_t j = 0; j < i; j++) {
      equalPairs += sample.data[i] == sample.data[j] ? 1 : 0;
    }
  }
  return equalPairs < kDraw;
}

}  // namespace

Status Random::seed(EntropySource source) {
  uint8_t sample[2 * kDraw] = {};
  isSeeded_ = source != nullptr && source(sample, kDraw) && source(sample + kDraw, kDraw) &&
              looksRandom(sample);
  Hasher(kSha256).update(sample).finish(key_);
  detail::wipe(sample, sizeof sample);
  return isSeeded_ ? Status::kOk : Status::kNoEntropy;
}

// Each block is SHA-256(key, 0), and then the key becomes SHA-256(key, 1).
Status Random::fill(Buffer out) {
  if (!isSeeded_) {
    return Status::kNoEntropy;
  }
  uint8_t block[sizeof key_];
  for (size_t start = 0; start < out.size; start += sizeof block) {
    for (uint8_t label = 0; label < 2; label++) {
      Hasher(kSha256).update(key_).update({&label, 1}).finish(label == 0 ? block : key_);
    }
    memcpy(out.data + start, block, detail::smaller(sizeof block, out.size - start));
  }
  detail::wipe(block, sizeof block);
  return Status::kOk;
}

}  // namespace csprop
