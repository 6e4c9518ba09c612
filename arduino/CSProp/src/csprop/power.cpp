#include "power.h"

#include <string.h>

#include "kernels.h"
#include "progress.h"
#include "proof.h"
#include "words.h"

namespace csprop {
namespace detail {

Power::Power(const Key& key, const uint8_t* base, Scratch scratch)
    : key_(key),
      n_(wordsFor(key.bits())),
      modulus_(scratch.words),
      base_(modulus_ + n_),
      value_(base_ + n_),
      product_(value_ + n_),
      scratch_(product_ + 2 * n_) {
  readWords(modulus_, n_, key.modulus());
  readWords(base_, n_, {base, key.length()});
  copyWords(value_, base_, n_);
}

void Power::raise(Bytes exponent) {
  bool isPastTopBit = false;
  for (size_t i = 0; i < 8 * exponent.size; i++) {
    const bool isSet = (exponent.data[i / 8] << (i % 8) & 0x80) != 0;
    if (isPastTopBit) {
      step(value_);
      if (isSet) {
        step(base_);
      }
    }
    isPastTopBit = isPastTopBit || isSet;
  }
}

bool Power::replay(uint64_t exponent, const uint8_t* quotients) {
  uint32_t* const multiple = scratch_ + 2 * n_;
  for (Chain chain(exponent); !chain.isDone(); chain.advance()) {
    reportProgress();
    multiply(product_, value_, chain.multiplies() ? base_ : value_, n_, scratch_);
    readWords(value_, n_, {quotients, key_.length()});
    quotients += key_.length();
    multiply(multiple, value_, modulus_, n_, scratch_);

    uint32_t excess = csprop_sub(product_, product_, multiple, 2 * n_);
    for (size_t i = n_; i < 2 * n_; i++) {
      excess |= product_[i];
    }
    if (excess != 0 || !isBelow(product_, modulus_, n_)) {
      return false;
    }
    copyWords(value_, product_, n_);
  }
  return true;
}

uint8_t* Power::bytes() {
  auto* out = reinterpret_cast<uint8_t*>(product_);
  writeWords({out, key_.length()}, value_);
  return out;
}

void Power::step(const uint32_t* factor) {
  reportProgress();
  multiply(product_, value_, factor, n_, scratch_);
  reduce(product_, modulus_, n_, key_.bits(), scratch_);
  copyWords(value_, product_, n_);
}

void raiseSecret(uint8_t* block, const Key& key, Bytes exponent, Scratch scratch) {
  Power power(key, block, scratch);
  power.raise(exponent);
  memcpy(block, power.bytes(), key.length());
  wipe(scratch.words, Power::sizeToRaise(key));
}

}  // namespace detail
}  // namespace csprop
