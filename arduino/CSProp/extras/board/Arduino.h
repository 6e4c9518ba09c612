// The little of Arduino's API that the examples use, for building them with no SAMD core.
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define CSPROP_QUOTE(text) #text
#define CSPROP_INPUT_SECTION(number) __attribute__((section(".inputs." CSPROP_QUOTE(number))))
#define PROGMEM CSPROP_INPUT_SECTION(__COUNTER__)
#define F(text) (text)

enum { LOW, HIGH, OUTPUT, LED_BUILTIN = 6 };

unsigned long millis();
unsigned long micros();
void delay(unsigned long milliseconds);
void yield();
void pinMode(int pin, int mode);
void digitalWrite(int pin, int level);

class SerialPort {
 public:
  void begin(unsigned long baud) { isOpen_ = baud > 0; }
  explicit operator bool() const { return isOpen_; }

  void print(const char* text);
  void print(unsigned long number);

  template <typename T>
  void println(T value) {
    print(value);
    print("\r\n");
  }

  size_t written() const { return written_; }

 private:
  size_t written_ = 0;
  bool isOpen_ = false;
};

extern SerialPort Serial;

void setup();
void loop();
