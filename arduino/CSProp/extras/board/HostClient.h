// A Client whose every connection goes to loopback, through calls that the host's sockets or the
// emulator answer.
#pragma once

#include <Client.h>

enum HostCall { kHostConnect, kHostWrite, kHostRead, kHostAvailable, kHostClose };

// kHostConnect takes the port as `handle`, and the address or nothing as the bytes. It returns a
// handle. A failure or the end is −1, and a read that finds nothing yet is 0.
extern "C" int hostCall(HostCall call, int handle, const void* bytes, size_t size);

template <typename Buffer>
class BufferedHostClient final : public Client {
 public:
  int connect(IPAddress address, uint16_t port) override { return open(port, address.bytes(), 4); }
  int connect(const char* /*host*/, uint16_t port) override { return open(port, nullptr, 0); }

  size_t write(uint8_t value) override { return write(&value, 1); }
  size_t write(const uint8_t* bytes, size_t size) override {
    return hostCall(kHostWrite, handle_, bytes, size) < 0 ? 0 : size;
  }

  int available() override { return hostCall(kHostAvailable, handle_, nullptr, 0) > 0 ? 1 : 0; }

  int read() override {
    uint8_t value = 0;
    return read(&value, 1) == 1 ? value : -1;
  }

  int read(uint8_t* bytes, size_t size) override {
    const int count = hostCall(kHostRead, handle_, bytes, size);
    return count > 0 ? count : -1;
  }

  int peek() override { __builtin_trap(); }  // Nothing here looks ahead on a bare socket.

  void stop() override {
    hostCall(kHostClose, handle_, nullptr, 0);
    handle_ = -1;
    buffer_.release();
  }

  uint8_t connected() override { return hostCall(kHostAvailable, handle_, nullptr, 0) < 0 ? 0 : 1; }
  explicit operator bool() override { return handle_ >= 0; }

 private:
  int open(uint16_t port, const uint8_t* address, size_t size) {
    stop();
    buffer_.hold();
    handle_ = hostCall(kHostConnect, port, address, size);
    if (handle_ < 0) {
      buffer_.release();
    }
    return handle_ < 0 ? 0 : 1;
  }

  int handle_ = -1;
  Buffer buffer_;
};

struct NoBuffer {
  static void hold() {}
  static void release() {}
};

using HostClient = BufferedHostClient<NoBuffer>;
