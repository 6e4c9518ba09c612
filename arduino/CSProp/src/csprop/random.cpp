#include "random.h"

#include <string.h>

#include "hash.h"

namespace csprop {
namespace {

constexpr size_t kDraw = 32;

// A source that is stuck, repeats or counts has two stretches that differ by a constant. Five bytes
// of a good sample do so about once in two million.
bool looksRandom(Bytes sample) {
  for (size_t gap = 1; gap < sample.size; gap++) {
    size_t run = 0;
    uint8_t last = 0;
    for (size_t i = gap; i < sample.size; i++) {
      const auto difference = static_cast<uint8_t>(sample.data[i] - sample.data[i - gap]);
      run = difference == last ? run + 1 : 1;
      last = difference;
      if (run == 5) {
        return false;
      }
    }
  }
  return true;
}

}  // namespace

Status Random::seed(EntropySource source) {
  uint8_t sample[2 * kDraw] = {};
  isSeeded_ = source != nullptr && source(sample, kDraw) && source(sample + kDraw, kDraw) &&
              looksRandom(sample);
  Hasher(kSha256).update(sample).finish(key_);
  isSeeded_ = isSeeded_ && detail::load32(sample) != lastStart_;
  lastStart_ = detail::load32(sample);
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
