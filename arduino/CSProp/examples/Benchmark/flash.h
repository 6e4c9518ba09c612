// Reads PROGMEM data. An ARM can use it where it is. Others may not: an AVR's flash has addresses
// of its own, and an ESP8266's takes only whole words. So they copy it to RAM, as every core
// allows.
#pragma once

#include <Arduino.h>
#include <CSProp.h>

template <size_t MaxSize>
class Flash {
 public:
#ifdef __arm__
  csprop::Bytes read(csprop::Bytes stored) { return stored; }
#else
  csprop::Bytes read(csprop::Bytes stored) {
    memcpy_P(copy_, stored.data, stored.size);
    return {copy_, stored.size};
  }

 private:
  uint8_t copy_[MaxSize];
#endif
};

inline bool equalsFlash(const uint8_t* bytes, csprop::Bytes stored) {
  for (size_t i = 0; i < stored.size; i++) {
    if (bytes[i] != pgm_read_byte(stored.data + i)) {
      return false;
    }
  }
  return true;
}
