// If a draw's p or its point changes while the fresh bytes repeat, two signcryptions give away the
// key. So all is checked when a table is taken. Flash may go bad later too, and then a point is off
// the curve, or the sum of the scalars has changed.
#include "table.h"

#include "../progress.h"
#include "element.h"
#include "modular.h"
#include "secret_kernels.h"

namespace csprop {
namespace detail {
namespace aq {
namespace {

// A xorshift step of period 2^32 − 1. The sum finds any change to one word, and misses about one
// in 2^32 of random changes. Unlike a CRC, it takes a word at a time with no look-up by a secret.
uint32_t mix(uint32_t sum, uint32_t word) {
  sum ^= word;
  sum ^= sum << 1;
  sum ^= sum >> 5;
  return sum ^ sum << 16;
}

bool isWhole(const AqTable& table) {
  const size_t wordsInPart = numbersInBucket(table) * kWords * kBucketSize * kBucketsInPart;
  uint32_t sum = 1;
  for (uint8_t index = 0; index < kBuckets / kBucketsInPart; index++) {
    reportProgress();
    FlashAddress address = table.part(index);
    for (size_t i = 0; i < wordsInPart; i++, address = wordsOn(address, 1)) {
      sum = mix(sum, CSPROP_READ_TABLE(address));
    }
  }
  for (size_t at = 0; table.receiver != nullptr && at < kSize; at += 4) {
    sum = mix(sum, load32(table.receiver + at));
  }
  return reveal(maskOfSame(&sum, &table.checksum, sizeof sum));
}

}  // namespace

// The scalars are read first, so that the full check vouches for what they were.
bool CheckedTable::take(const AqTable& table) {
  table_ = table;
  const uint8_t anyDigits[kBuckets / 2] = {};
  Element unused;
  checksumOfScalars_ = readScalars(unused, anyDigits);
  if (!isWhole(table)) {
    *this = {};
  }
  return isSet();
}

uint32_t CheckedTable::choose(Element& out, uint8_t bucket, uint8_t number,
                              const uint8_t* digits) const {
  const uint8_t pair = digits[bucket / 2];
  const auto digit = static_cast<uint8_t>(bucket % 2 == 0 ? pair >> 4 : pair & 15);
  const size_t before = bucket % kBucketsInPart * numbersInBucket(table_) + number;
  const FlashAddress part = table_.part(bucket / kBucketsInPart);
  return csprop_choose(out.words, wordsOn(part, before * kWords * kBucketSize), digit);
}

bool CheckedTable::addUpScalars(Element& out, const uint8_t* digits) const {
  const uint32_t checksum = readScalars(out, digits);
  return reveal(maskOfSame(&checksum, &checksumOfScalars_, sizeof checksum));
}

uint32_t CheckedTable::readScalars(Element& total, const uint8_t* digits) const {
  total = {};
  uint32_t checksum = 1;
  for (uint8_t bucket = 0; bucket < kBuckets; bucket++) {
    Element entry;
    checksum = mix(checksum, choose(entry, bucket, kScalarAt, digits));
    addScalars(total, total, entry);
  }
  return checksum;
}

}  // namespace aq
}  // namespace detail
}  // namespace csprop
