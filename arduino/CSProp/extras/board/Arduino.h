// The little of Arduino's API that the examples use, for building them with no SAMD core.
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define CSPROP_QUOTE(text) #text
#define CSPROP_INPUT_SECTION(number) __attribute__((section(".inputs." CSPROP_QUOTE(number))))
#define PROGMEM CSPROP_INPUT_SECTION(__COUNTER__)
#define F(text) (text)
#define memcpy_P memcpy
#define pgm_read_byte(address) (*(address))

// The static RAM and the heap that a real library takes in any sketch that includes it, and its
// stand-in does not. docs/arduino.md names the versions that were measured.
#ifdef CSPROP_SKETCH
#define RESERVE_RAM(name, size) \
  __attribute__((section(".bss.reserved"), used)) static uint8_t name[size]
#define RESERVE_HEAP(name, size) __attribute__((used)) static void* const name = malloc(size)
#else
#define RESERVE_RAM(name, size) static_assert((size) > 0, #name)
#define RESERVE_HEAP RESERVE_RAM
#endif

RESERVE_RAM(coreRam, 2860);
RESERVE_HEAP(usbHeap, 248);

enum { LOW, HIGH, OUTPUT, LED_BUILTIN = 6, A0 = 15 };

unsigned long millis();
unsigned long micros();
void delay(unsigned long milliseconds);
void yield();
void pinMode(int pin, int mode);
void digitalWrite(int pin, int level);
int analogRead(int pin);

class Print {
 public:
  virtual size_t write(uint8_t value) = 0;
  virtual size_t write(const uint8_t* bytes, size_t size) = 0;
  virtual void flush() {}

  void print(const char* text) { write(reinterpret_cast<const uint8_t*>(text), strlen(text)); }

  void print(unsigned long number) {
    char digits[24] = {};
    char* first = digits + sizeof digits - 1;
    do {
      *--first = static_cast<char>('0' + number % 10);
      number /= 10;
    } while (number > 0);
    print(first);
  }

  template <typename T>
  void println(T value) {
    print(value);
    print("\r\n");
  }

 protected:
  ~Print() = default;
};

class SerialPort final : public Print {
 public:
  void begin(unsigned long baud) { isOpen_ = baud > 0; }
  explicit operator bool() const { return isOpen_; }

  size_t write(uint8_t value) override { return write(&value, 1); }
  size_t write(const uint8_t* bytes, size_t size) override;

 private:
  bool isOpen_ = false;
};

extern SerialPort Serial;

void setup();
void loop();
