// Measures one run's time and peak stack.
#pragma once

#include <Arduino.h>

// As much as a Mega 2560 can spare, and so the most that can be measured.
const size_t kPaintedStack = 1500;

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
  volatile uint8_t* const bottom = top - kPaintedStack;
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
  return {succeeded, elapsed, used};
}
