// The part of Arduino's Client that CSProp and the examples use.
#pragma once

#include <Arduino.h>

class IPAddress {
 public:
  IPAddress(uint8_t first, uint8_t second, uint8_t third, uint8_t fourth)
      : bytes_{first, second, third, fourth} {}
  explicit IPAddress(const uint8_t* bytes) : IPAddress(bytes[0], bytes[1], bytes[2], bytes[3]) {}

  uint8_t operator[](int index) const { return bytes_[index]; }

 private:
  uint8_t bytes_[4];
};

class Client {
 public:
  virtual int connect(IPAddress address, uint16_t port) = 0;
  virtual int connect(const char* host, uint16_t port) = 0;
  virtual size_t write(const uint8_t* bytes, size_t size) = 0;
  virtual int available() = 0;
  virtual int read(uint8_t* bytes, size_t size) = 0;
  virtual void stop() = 0;
  virtual uint8_t connected() = 0;

 protected:
  ~Client() = default;
};
