// Just enough of HTTP to stream a file. Nothing that it brings is trusted.
#pragma once

#include <Arduino.h>
#include <CSProp.h>
#include <Client.h>

class Download {
 public:
  Download(Client& client, const IPAddress& server, uint16_t port)
      : client_(client), server_(server), port_(port) {}

  // Passes a file to sink.update() in pieces. Returns false unless the server has it, and ends it
  // within maxSize bytes and two minutes.
  template <typename Sink>
  bool get(const char* path, size_t maxSize, Sink& sink) {
    start_ = millis();
    bool isGood = client_.connect(server_, port_) == 1 && request(path);
    uint8_t piece[256];
    while (isGood && client_.connected() != 0) {
      const size_t size = receive(piece, sizeof piece);
      isGood = size <= maxSize && !isLate();
      if (isGood) {
        maxSize -= size;
        sink.update({piece, size});
      }
    }
    client_.stop();
    return isGood;
  }

 private:
  // Sends the request, and reads up to the blank line that ends the reply's header.
  bool request(const char* path) {
    client_.print("GET ");
    client_.print(path);
    client_.print(" HTTP/1.0\r\n\r\n");
    uint8_t status[12] = {};
    uint32_t lastFour = 0;
    for (size_t count = 0; lastFour != 0x0d0a0d0a;) {
      uint8_t next = 0;
      if (isLate() || client_.connected() == 0) {
        return false;
      }
      if (receive(&next, 1) == 1) {
        lastFour = lastFour << 8 | next;
        if (count < sizeof status) {
          status[count++] = next;
        }
      }
    }
    return memcmp(status + 8, " 200", 4) == 0;
  }

  size_t receive(uint8_t* bytes, size_t size) {
    const int count = client_.read(bytes, size);
    return count > 0 ? static_cast<size_t>(count) : 0;
  }

  bool isLate() const { return millis() - start_ > 120000; }

  Client& client_;
  IPAddress server_;
  uint16_t port_;
  unsigned long start_ = 0;
};

// A sink that keeps a file of up to Size bytes.
template <size_t Size>
class Collector {
 public:
  void update(csprop::Bytes piece) {
    for (size_t i = 0; i < piece.size && size_ < Size; i++) {
      bytes_[size_++] = piece.data[i];
    }
  }

  csprop::Bytes bytes() const { return {bytes_, size_}; }

 private:
  uint8_t bytes_[Size] = {};
  size_t size_ = 0;
};
