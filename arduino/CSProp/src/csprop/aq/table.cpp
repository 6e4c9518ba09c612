// If a draw's p or its point changes while the fresh bytes repeat, two signcryptions give away the
// key. So all is checked when a table is taken. Flash may go bad later too, so a draw, which reads
// every entry anyway, compares their checksum with the one from then.
#include "table.h"

#include "../progress.h"
#include "element.h"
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

// The columns are read first, so that the full check vouches for what they were.
bool CheckedTable::take(const AqTable& table) {
  table_ = table;
  const uint8_t anyDigits[kBuckets / 2] = {};
  for (size_t number = 0; number < numbersInBucket(table); number++) {
    reportProgress();
    TableColumn column(*this, static_cast<uint8_t>(number), anyDigits);
    for (uint8_t bucket = 0; bucket < kBuckets; bucket++) {
      Element unused;
      column.next(unused);
    }
    memcpy(checksums_[number], column.checksum_, sizeof column.checksum_);
  }
  if (!isWhole(table)) {
    *this = {};
  }
  return isSet();
}

void TableColumn::next(Element& out) {
  const uint8_t pair = digits_[bucket_ / 2];
  const auto digit = static_cast<uint8_t>(bucket_ % 2 == 0 ? pair >> 4 : pair & 15);
  const size_t before = bucket_ % kBucketsInPart * numbersInBucket(table_.table_) + number_;
  const FlashAddress part = table_.table_.part(bucket_ / kBucketsInPart);
  const FlashAddress rows = wordsOn(part, before * kWords * kBucketSize);
  csprop_choose(out.words, rows, digit, checksum_);
  bucket_++;
}

bool TableColumn::isUnchanged() const {
  return reveal(maskOfSame(checksum_, table_.checksums_[number_], sizeof checksum_));
}

}  // namespace aq
}  // namespace detail
}  // namespace csprop
