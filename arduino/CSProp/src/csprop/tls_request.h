#pragma once

#include <string.h>

#include "link.h"

namespace csprop {
namespace detail {

// One frame to a TLS gateway. It gathers small fields, since each write to a Wi-Fi module can be a
// packet.
class TlsRequest {
 public:
  // Starts an exchange on the link.
  TlsRequest(Link& link, uint8_t type, size_t payloadSize) : link_(link), isGood_(link.begin()) {
    const uint8_t start[] = {kVersion, type};
    add(start);
    addLength(payloadSize);
  }

  void add(Bytes bytes) {
    while (bytes.size > 0) {
      const size_t take = smaller(bytes.size, sizeof held_ - size_);
      memcpy(held_ + size_, bytes.data, take);
      size_ += take;
      bytes = bytes.from(take);
      if (size_ == sizeof held_) {
        flush();
      }
    }
  }

  void addLength(size_t length) {
    uint8_t bytes[2];
    store16(bytes, length);
    add(bytes);
  }

  // Adds a big-endian number as `size` bytes, which it fits in.
  void addPadded(Bytes number, size_t size) {
    const uint8_t zero[1] = {};
    for (; size > number.size; size--) {
      add(zero);
    }
    add(number);
  }

  // Sends the rest, and reads the reply's header. Returns its type, or 0 if there is none.
  uint8_t send(size_t& replySize) {
    uint8_t header[4] = {};
    if (!flush() || !link_.read(header) || header[0] != kVersion) {
      return 0;
    }
    replySize = load16(header + 2);
    return header[1];
  }

 private:
  static constexpr uint8_t kVersion = 1;

  bool flush() {
    isGood_ = isGood_ && (size_ == 0 || link_.write({held_, size_}));
    size_ = 0;
    return isGood_;
  }

  Link& link_;
  bool isGood_;
  size_t size_ = 0;
  uint8_t held_[544];  // A whole request for RSA-2048.
};

}  // namespace detail
}  // namespace csprop
