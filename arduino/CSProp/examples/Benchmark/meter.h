// Measures one run's time and peak stack.
#pragma once

#include <Arduino.h>

// Returns how much of the stack below `top` is free to paint.
inline size_t paintableBelow(const volatile uint8_t* top) {
#ifdef __AVR__
  return static_cast<size_t>(top - reinterpret_cast<uint8_t*>(__malloc_heap_start));
#else
  static_cast<void>(top);
  return 2048;
#endif
}

struct Measurement {
  bool succeeded;
  unsigned long microseconds;
  size_t stackBytes;
};

// It paints the free stack, and afterwards finds the lowest byte that changed. Interrupts use the
// stack too, so the figure can be a little high.
inline Measurement measure(bool (*run)(), int pin) {
  const uint8_t kPaint = 0xa5;
  auto* const top = static_cast<volatile uint8_t*>(__builtin_alloca(1));
  volatile uint8_t* const bottom = top - paintableBelow(top);
  for (volatile uint8_t* next = bottom; next < top; next++) {
    *next = kPaint;
  }

  digitalWrite(pin, HIGH);
  const unsigned long start = micros();
  const bool succeeded = run();
  const unsigned long elapsed = micros() - start;
  digitalWrite(pin, LOW);

  volatile uint8_t* lowest = bottom;
  while (lowest < top && *lowest == kPaint) {
    lowest++;
  }
  const auto used = static_cast<size_t>(top - lowest);
  delay(100);
  // With no paint left, the stack has run into other memory or cannot be measured.
  return {succeeded && lowest > bottom, elapsed, used};
}
