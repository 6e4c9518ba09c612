// A draw checks only that its points are on the curve, and not that they belong to its p. If either
// changes while the fresh bytes repeat, two signcryptions give away the key. So all is covered.
#include "table.h"

#include "../progress.h"
#include "element.h"

namespace csprop {
namespace detail {
namespace aq {
namespace {

// A xorshift step of period 2^32 − 1. The sum finds any change to one word, and misses about one
// in 2^32 of random changes. Unlike a CRC, it takes a word at a time with no look-up by a secret.
uint32_t take(uint32_t sum, uint32_t word) {
  sum ^= word;
  sum ^= sum << 1;
  sum ^= sum >> 5;
  return sum ^ sum << 16;
}

}  // namespace

bool isWhole(const AqTable& table) {
  const size_t wordsInPart = numbersInBucket(table) * kWords * kBucketSize * kBucketsInPart;
  uint32_t sum = 1;
  for (uint8_t index = 0; index < kBuckets / kBucketsInPart; index++) {
    reportProgress();
    FlashAddress address = table.part(index);
    for (size_t i = 0; i < wordsInPart; i++, address = wordsOn(address, 1)) {
      sum = take(sum, CSPROP_READ_TABLE(address));
    }
  }
  for (size_t at = 0; table.receiver != nullptr && at < kSize; at += 4) {
    sum = take(sum, load32(table.receiver + at));
  }
  return reveal(maskOfSame(&sum, &table.checksum, sizeof sum));
}

}  // namespace aq
}  // namespace detail
}  // namespace csprop
