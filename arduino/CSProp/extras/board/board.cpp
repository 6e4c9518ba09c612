// A board for scripts/m0/sketch.py. Serial goes to memory outside the board's RAM. The clock moves
// only as it is read, and by delay().
#include <Arduino.h>
#include <ArduinoECCX08.h>
#include <WiFiNINA.h>

using Constructor = void (*)();

extern "C" {
PROGMEM char serialOutput[4096];
PROGMEM size_t serialSize;
extern const Constructor firstConstructor[];
extern const Constructor endOfConstructors[];
extern uint8_t heapStart[];
size_t heapSize;

// The heap never shrinks, so its size is also its peak.
void* _sbrk(size_t more) {  // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
  heapSize += more;
  return heapStart + heapSize - more;
}

void runSetup() {
  for (const Constructor* next = firstConstructor; next != endOfConstructors; next++) {
    (*next)();
  }
  setup();
}

void runLoop() { loop(); }
}

SerialPort Serial;
ECCX08Class ECCX08;
WiFiClass WiFi;

namespace {

unsigned long elapsed = 0;

}  // namespace

unsigned long millis() { return elapsed++; }
unsigned long micros() { return millis(); }
void delay(unsigned long milliseconds) { elapsed += milliseconds; }
void yield() {}
void pinMode(int /*pin*/, int /*mode*/) {}
void digitalWrite(int /*pin*/, int /*level*/) {}
int analogRead(int /*pin*/) { return 512; }

size_t SerialPort::write(const uint8_t* bytes, size_t size) {
  for (size_t i = 0; i < size && serialSize < sizeof serialOutput; i++) {
    serialOutput[serialSize++] = static_cast<char>(bytes[i]);
  }
  return size;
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
