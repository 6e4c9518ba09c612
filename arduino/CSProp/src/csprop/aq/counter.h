#pragma once

#include "../bytes.h"
#include "aq_status.h"

namespace csprop {

// Takes the place of entropy for sealing, on a board that has none. Its values are no secret, so it
// serves only a sender that has a key.
//
// It keeps a count of the board's starts in kSize bytes of EEPROM, which must be all 0xff or all
// zero at first. It writes them once in each start, when it is first used, and the power may fail
// at any point of that. If the count is ever lost, as by erasing the chip, an observer learns only
// which messages were sealed again. RAM: 20 bytes.
class AqCounter : detail::Uncopyable {
 public:
  static constexpr size_t kSize = 16;
  static constexpr size_t kValueSize = 8;

  // A write must change no byte but its own, and be done before the next read or write is.
  using Read = uint8_t (*)(size_t address);
  using Write = void (*)(size_t address, uint8_t value);

  AqCounter(Read read, Write write, size_t address)
      : read_(read), write_(write), address_(address) {}

  // Writes kValueSize bytes: a big-endian number that is larger than any before it. Sealing calls
  // this, and a sketch may too, to put a number against replays in its message. It returns
  // kBadCounter if the bytes do not keep what is written, if the count is at its end, or if they
  // hold no count and their second half is not blank. Anything else in the first half looks like a
  // first write that was cut short, and is overwritten.
  CSPROP_MUST_USE AqStatus next(Buffer out);

 private:
  uint32_t stored(size_t copy) const;
  bool isBlank(size_t copy) const;
  bool store(size_t copy, uint32_t starts) const;
  bool countStart();

  Read read_;
  Write write_;
  size_t address_;
  uint32_t starts_ = 0;
  uint32_t uses_ = 0;
};

}  // namespace csprop
