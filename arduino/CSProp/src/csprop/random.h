#pragma once

#include "bytes.h"
#include "status.h"

namespace csprop {

// Fills `out` from a true random generator, and returns false if it cannot.
//
// Whoever can guess these bytes can forge any signature and read any message. Never use random(),
// micros() or analogRead(): no test here can tell them from the real thing.
using EntropySource = bool (*)(uint8_t* out, size_t size);

// Stretches the caller's entropy with SHA-256. RAM: 40 bytes, and 700 of stack.
class Random : detail::Uncopyable {
 public:
  // It starts unseeded, and wipes its state when it is destroyed.
  Random() = default;
  ~Random() { detail::wipe(key_, sizeof key_); }

  // Draws 64 bytes in two calls. It refuses a source that is absent or failing; one that is
  // constant, counts, or repeats within the sample, as an unlocked ECCX08 does; and one that starts
  // as it did when this object was last seeded. After a refusal, this object is unseeded.
  CSPROP_MUST_USE Status seed(EntropySource source);

  // Tells whether the last seed was accepted.
  bool isSeeded() const { return isSeeded_; }

  // Fills all of `out`. While unseeded, it returns kNoEntropy and writes nothing.
  CSPROP_MUST_USE Status fill(Buffer out);

 private:
  uint8_t key_[32] = {};
  uint32_t lastStart_ = 0;  // Of the last sample.
  bool isSeeded_ = false;
};

}  // namespace csprop
