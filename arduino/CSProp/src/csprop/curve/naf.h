#pragma once

#include "../bytes.h"

namespace csprop {
namespace detail {

// A nonzero digit, which is odd. It picks one of a point's odd multiples, or the negative of that.
struct Digit {
  size_t index;
  bool isNegative;
};

// Writes the nonzero digits of a number of `count` words, from the lowest, and returns how many.
size_t writeNaf(uint16_t* entries, const uint32_t* words, size_t count, unsigned window,
                bool isNegated);

// A scalar of up to Bits bits in non-adjacent form: of any Window digits in a row, one at most is
// not 0. There is one more position than there are bits. Digits are taken from the top down.
template <size_t Bits, unsigned Window>
class Naf {
 public:
  void set(const uint32_t* words, size_t count, bool isNegated = false) {
    size_ = static_cast<uint16_t>(writeNaf(entries_, words, count, Window, isNegated));
  }

  // How many nonzero digits are left, and the highest one's position or 0.
  size_t size() const { return size_; }
  size_t top() const { return size_ == 0 ? 0 : entries_[size_ - 1] >> 7; }

  // Takes the highest digit, if it is at this position.
  CSPROP_INLINE bool take(size_t position, Digit& out) {
    if (size_ == 0 || entries_[size_ - 1] >> 7 != position) {
      return false;
    }
    size_--;
    out = {static_cast<size_t>(entries_[size_] >> 1 & 0x3f), (entries_[size_] & 1) != 0};
    return true;
  }

 private:
  static_assert(Bits < 512 && Window <= 8, "an entry has 9 bits of position and 6 of index");

  uint16_t size_ = 0;
  uint16_t entries_[Bits / Window + 1];  // The position, the index, and a bit for the sign.
};

}  // namespace detail
}  // namespace csprop
