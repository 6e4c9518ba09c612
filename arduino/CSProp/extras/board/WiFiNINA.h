// The part of WiFiNINA that the examples use. Every connection goes to loopback, through calls that
// the host's sockets or the emulator answer.
#pragma once

#include <Client.h>

enum HostCall { kHostConnect, kHostWrite, kHostRead, kHostAvailable, kHostClose };

// `handle` is the port for kHostConnect, which returns a handle. A failure or the end is −1, and a
// read that finds nothing yet is 0.
extern "C" int hostCall(HostCall call, int handle, const void* bytes, size_t size);

class WiFiClient final : public Client {
 public:
  int connect(IPAddress /*address*/, uint16_t port) override { return connect("", port); }

  int connect(const char* /*host*/, uint16_t port) override {
    handle_ = hostCall(kHostConnect, port, nullptr, 0);
    return handle_ < 0 ? 0 : 1;
  }

  size_t write(const uint8_t* bytes, size_t size) override {
    return hostCall(kHostWrite, handle_, bytes, size) < 0 ? 0 : size;
  }

  int available() override { return hostCall(kHostAvailable, handle_, nullptr, 0) > 0 ? 1 : 0; }

  int read(uint8_t* bytes, size_t size) override {
    const int count = hostCall(kHostRead, handle_, bytes, size);
    return count > 0 ? count : -1;
  }

  void stop() override {
    hostCall(kHostClose, handle_, nullptr, 0);
    handle_ = -1;
  }

  uint8_t connected() override { return hostCall(kHostAvailable, handle_, nullptr, 0) < 0 ? 0 : 1; }

 private:
  int handle_ = -1;
};

enum { WL_CONNECTED = 3 };

class WiFiClass {
 public:
  int begin(const char* /*network*/, const char* /*password*/) { return status_ = WL_CONNECTED; }
  unsigned long getTime() const { return status_ == WL_CONNECTED ? 1 : 0; }

 private:
  int status_ = 0;
};

extern WiFiClass WiFi;
