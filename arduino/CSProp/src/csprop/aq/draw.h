// The nonces and the table draws of docs/aq.md.
#pragma once

#include "../random.h"
#include "counter.h"
#include "keys.h"
#include "transcript.h"

namespace csprop {

// Where a sealing gets its fresh bytes: pass a Random that is seeded, or an AqCounter.
class AqFreshness {
 public:
  AqFreshness(Random& random) : source_(&random), fill_(fromRandom), isSecret_(true) {}
  AqFreshness(AqCounter& counter) : source_(&counter), fill_(fromCounter), isSecret_(false) {}

 private:
  friend class detail::aq::Draw;

  static AqStatus fromRandom(void* source, Buffer out);
  static AqStatus fromCounter(void* source, Buffer out);

  void* source_;
  AqStatus (*fill_)(void* source, Buffer out);
  bool isSecret_;
};

namespace detail {
namespace aq {

// Tells whether a table gives pY for this receiver.
bool isFor(const CheckedTable& table, const PeerKey& receiver);

// The secret p of one operation, and its multiples. Each gives false if the table has gone bad.
class Draw {
 public:
  // `use` holds all that the operation acts on. Both must outlive the draw.
  Draw(const CheckedTable& table, const Transcript& use) : table_(table), use_(use) {}

  // Takes the fresh bytes, and makes the first draw. The key is null for a sender that has none.
  AqStatus start(const AqFreshness& freshness, const OwnKey* key);

  // Makes another draw, from the next blocks.
  void next();

  bool scalar(Element& out) const;
  bool timesGenerator(Affine& out) const;
  bool timesKey(Affine& out, const PeerKey& receiver) const;

 private:
  bool sum(Affine& out, uint8_t number) const;

  const CheckedTable& table_;
  const Transcript& use_;
  uint8_t extracted_[kSize] = {};
  uint8_t block_[kSize] = {};
  uint16_t blocks_ = 0;
};

}  // namespace aq
}  // namespace detail
}  // namespace csprop
