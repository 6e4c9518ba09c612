// Reads PROGMEM data, which an AVR must copy to RAM and other boards can use where it is.
#pragma once

#include <Arduino.h>
#include <CSProp.h>

#ifdef __AVR__

template <size_t MaxSize>
class Flash {
 public:
  csprop::Bytes read(csprop::Bytes stored) {
    memcpy_P(copy_, stored.data, stored.size);
    return {copy_, stored.size};
  }

 private:
  uint8_t copy_[MaxSize];
};

inline bool equalsFlash(const uint8_t* bytes, csprop::Bytes stored) {
  return memcmp_P(bytes, stored.data, stored.size) == 0;
}

#else

template <size_t MaxSize>
class Flash {
 public:
  csprop::Bytes read(csprop::Bytes stored) { return stored; }
};

inline bool equalsFlash(const uint8_t* bytes, csprop::Bytes stored) {
  return stored.size == 0 || memcmp(bytes, stored.data, stored.size) == 0;
}

#endif
