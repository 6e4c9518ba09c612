// A board for scripts/m0/sketch.py. Serial goes to memory, and the clock only counts its readings.
#include <Arduino.h>
#include <ArduinoECCX08.h>

using Constructor = void (*)();

extern "C" {
char serialOutput[2048];
extern const Constructor firstConstructor[];
extern const Constructor endOfConstructors[];

int runSetup() {
  for (const Constructor* next = firstConstructor; next != endOfConstructors; next++) {
    (*next)();
  }
  setup();
  return static_cast<int>(Serial.written());
}

void runLoop() { loop(); }
}

SerialPort Serial;
ECCX08Class ECCX08;

unsigned long micros() {
  static unsigned long readings = 0;
  return readings++;
}

unsigned long millis() { return micros(); }
void delay(unsigned long /*milliseconds*/) {}
void yield() {}
void pinMode(int /*pin*/, int /*mode*/) {}
void digitalWrite(int /*pin*/, int /*level*/) {}

void SerialPort::print(const char* text) {
  while (*text != '\0' && written_ < sizeof serialOutput) {
    serialOutput[written_++] = *text++;
  }
}

void SerialPort::print(unsigned long number) {
  char digits[24] = {};
  char* first = digits + sizeof digits - 1;
  do {
    *--first = static_cast<char>('0' + number % 10);
    number /= 10;
  } while (number > 0);
  print(first);
}

int ECCX08Class::begin() { return hasBegun_ = 1; }

int ECCX08Class::random(uint8_t data[], size_t length) {
  for (size_t i = 0; i < length; i++) {
    state_ = state_ * 1103515245 + 12345;
    const uint8_t pattern = i % 4 < 2 ? 0xff : 0;
    data[i] = isLocked_ != 0 ? static_cast<uint8_t>(state_ >> 24) : pattern;
  }
  return hasBegun_;
}
