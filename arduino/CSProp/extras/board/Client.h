// Arduino's Client, less the parsing that it has from Stream.
#pragma once

#include <Arduino.h>

class IPAddress {
 public:
  constexpr IPAddress(uint8_t first, uint8_t second, uint8_t third, uint8_t fourth)
      : bytes_{first, second, third, fourth} {}
  explicit IPAddress(const uint8_t* bytes) : IPAddress(bytes[0], bytes[1], bytes[2], bytes[3]) {}

  const uint8_t* bytes() const { return bytes_; }  // For the stand-ins alone.

 private:
  alignas(4) uint8_t bytes_[24];  // As large as the real one, which may hold IPv6.
};

class Client : public Print {
 public:
  virtual int connect(IPAddress address, uint16_t port) = 0;
  virtual int connect(const char* host, uint16_t port) = 0;
  virtual int available() = 0;
  virtual int read() = 0;
  virtual int read(uint8_t* bytes, size_t size) = 0;
  virtual int peek() = 0;
  virtual void stop() = 0;
  virtual uint8_t connected() = 0;
  virtual explicit operator bool() = 0;

 protected:
  ~Client() = default;

 private:
  __attribute__((unused)) uint32_t streamsFields_[3] = {};
};
