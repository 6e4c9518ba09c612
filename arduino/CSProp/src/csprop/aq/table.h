// A table of AQ as `csprop.jar aq header` writes it.
#pragma once

#include "../bytes.h"

// On an AVR a table goes among the code. PROGMEM would put it in the first 64 KB, and push out of
// there what every other library expects to read with 16-bit addresses.
#ifdef __AVR_HAVE_ELPM__
#include <avr/pgmspace.h>
#define CSPROP_TABLE_SECTION __attribute__((section(".text.csprop_table"), aligned(2)))
#define CSPROP_TABLE_ADDRESS(array) pgm_get_far_address(array)
#define CSPROP_READ_TABLE(address) pgm_read_dword_far(address)
#else
#define CSPROP_TABLE_SECTION
#define CSPROP_TABLE_ADDRESS(array) (array)
#define CSPROP_READ_TABLE(address) (*(address))
#endif

namespace csprop {
namespace detail {

#ifdef __AVR_HAVE_ELPM__
using FlashAddress = uint32_t;
inline FlashAddress wordsOn(FlashAddress address, size_t words) { return address + 4 * words; }
#else
using FlashAddress = const uint32_t*;
inline FlashAddress wordsOn(FlashAddress address, size_t words) { return address + words; }
#endif

constexpr uint8_t kBuckets = 64;
constexpr uint8_t kBucketSize = 16;

// An AVR's compiler takes no array of 32 KB, so a table comes in parts of this many buckets.
constexpr uint8_t kBucketsInPart = 8;

}  // namespace detail

// 96 KB of flash for any receiver (BPV), or 160 KB for one (DBPV). It is as secret as a key.
//
// A bucket holds p, the x and y of pG, and for DBPV those of pY. Each is 8 rows, from the lowest
// word up, and a row has that word of all 16 entries. `AqTable{}` is no table.
struct AqTable {
  detail::FlashAddress (*part)(uint8_t index);
  const uint8_t* owner;     // The digest of the node that built it.
  const uint8_t* receiver;  // The receiver's digest, or null for BPV.
  uint32_t checksum;        // Of every word, and then of the receiver's digest.
};

namespace detail {
namespace aq {

struct Element;

// Where p, pG and pY start among the numbers of a bucket.
constexpr uint8_t kScalarAt = 0;
constexpr uint8_t kGeneratorAt = 1;
constexpr uint8_t kKeyAt = 3;
constexpr uint8_t kMostNumbers = 5;

inline size_t numbersInBucket(const AqTable& table) {
  return table.receiver == nullptr ? kKeyAt : kMostNumbers;
}

// A table that was whole when it was last read, or none for `CheckedTable{}`.
class CheckedTable {
 public:
  // Reads all of a table, and takes it if its checksum holds. That finds accidents, not forgeries.
  bool take(const AqTable& table);

  bool isSet() const { return table_.part != nullptr; }
  const uint8_t* receiver() const { return table_.receiver; }

 private:
  friend class TableColumn;

  AqTable table_ = {};
  uint32_t checksums_[kMostNumbers][2] = {};  // Of each column.
};

// Reads one number, such as p, from each bucket in turn.
class TableColumn {
 public:
  // `digits` has 4 bits for each bucket, which choose its entry. It must outlive the column.
  TableColumn(const CheckedTable& table, uint8_t number, const uint8_t* digits)
      : table_(table), digits_(digits), number_(number) {}

  void next(Element& out);

  // After the last bucket, tells whether all the entries still had their checksum.
  bool isUnchanged() const;

 private:
  friend class CheckedTable;

  const CheckedTable& table_;
  const uint8_t* digits_;
  const uint8_t number_;
  uint8_t bucket_ = 0;
  uint32_t checksum_[2] = {};
};

}  // namespace aq
}  // namespace detail

}  // namespace csprop
