#include "random.h"

#include <string.h>

#include "hash.h"

namespace csprop {
namespace {

constexpr size_t kDraw = 32;

// A source that is stuck, repeats or counts has two stretches that differ by a constant. Five bytes
// of a good sample do so about once in two million. Only that verdict steers a branch.
bool looksRandom(Bytes sample) {
  unsigned borrows = 0;
  for (size_t gap = 1; gap < sample.size; gap++) {
    uint32_t changes = 0xffffffff;  // A byte for each of the last four differences.
    auto last = static_cast<uint8_t>(sample.data[gap] - sample.data[0]);
    for (size_t i = gap + 1; i < sample.size; i++) {
      const auto difference = static_cast<uint8_t>(sample.data[i] - sample.data[i - gap]);
      changes = changes << 8 | static_cast<uint8_t>(difference ^ last);
      last = difference;
      borrows |= static_cast<uint8_t>(((changes - 1) & ~changes) >> 24);
    }
  }
  return borrows < 0x80;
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
