// Shows the library a table as damaged flash would.
#pragma once

#include <CSPropAq.h>

// As in AqBoard.java. An AVR has no RAM for a damaged copy, and so has only the first two.
enum class Damage : uint8_t {
  kNone,
  kReordered,  // The parts have changed places.
  kFlipped,    // One bit of the word at the place, counted through the whole table.
  kErased,     // In every bucket, the number at the place is all ones.
  kZeroed,     // Likewise, all zero.
  kSwapped,    // In every bucket, two entries have exchanged the points that start at the place.
};

void setDamage(Damage kind, uint32_t place);

// Returns the table with whatever damage is set when it is read. It serves one table at a time.
csprop::AqTable damageable(const csprop::AqTable& table);
