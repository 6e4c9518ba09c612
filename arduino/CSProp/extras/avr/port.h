// How a program in avr/simulator.cpp talks to it, through two registers that a Mega leaves unused.
#pragma once

#include <stddef.h>
#include <stdint.h>

// Reading this takes a byte of the simulator's input. Writing it adds one to the next message.
constexpr uint16_t kDataPort = 0x4a;
constexpr uint16_t kCommandPort = 0x3e;

enum Command : uint8_t {
  kStartCounting = 1,
  kStopCounting,
  kSend,  // Writes the message out, with its 32-bit length in front.
  kSucceed,
  kFail,
};

#ifdef __AVR__

inline volatile uint8_t& port(uint16_t address) {
  return *reinterpret_cast<volatile uint8_t*>(address);  // NOLINT(performance-no-int-to-ptr)
}

inline void command(Command what) {
  __asm__ volatile("" : : : "memory");
  port(kCommandPort) = what;
  __asm__ volatile("" : : : "memory");
}

inline void sendMessage(const uint8_t* bytes, size_t size) {
  for (size_t i = 0; i < size; i++) {
    port(kDataPort) = bytes[i];
  }
  command(kSend);
}

// Returns the message's length.
inline size_t receiveMessage(uint8_t* room, size_t most) {
  uint32_t length = 0;
  for (uint8_t i = 0; i < 4; i++) {
    length = length << 8 | port(kDataPort);
  }
  const auto size = static_cast<size_t>(length);
  if (length > most) {
    command(kFail);
  }
  for (size_t i = 0; i < size; i++) {
    room[i] = port(kDataPort);
  }
  return size;
}

#endif
