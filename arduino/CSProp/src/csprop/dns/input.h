#pragma once

#include "../link.h"
#include "context.h"

namespace csprop {
namespace detail {
namespace dns {

// One reply as it arrives. It never reads past the reply's stated length.
class Input {
 public:
  Input(Context& context, Link& link) : context_(context), link_(link) {}

  // Reads the length in front of the reply.
  bool start() {
    uint8_t length[2] = {};
    left_ = sizeof length;
    if (!read(length)) {
      return false;
    }
    left_ = load16(length);
    return true;
  }

  bool read(Buffer out) {
    if (context_.hasFailed() || out.size > left_) {
      return context_.fail(DnsFault::kMalformed);
    }
    left_ -= out.size;
    return out.size == 0 || link_.read(out) || context_.fail(DnsFault::kNoReply);
  }

  // Discards all but the last `left` bytes.
  bool skipTo(size_t left) {
    uint8_t piece[64];
    while (left_ > left) {
      if (!read({piece, smaller(left_ - left, sizeof piece)})) {
        return false;
      }
    }
    return left_ == left || context_.fail(DnsFault::kMalformed);
  }

  // For a field of `size` bytes that starts here, gives what will be left after it.
  bool endOf(size_t size, size_t& left) {
    left = left_ - size;
    return size <= left_ || context_.fail(DnsFault::kMalformed);
  }

  size_t left() const { return left_; }

 private:
  Context& context_;
  Link& link_;
  size_t left_ = 0;
};

}  // namespace dns
}  // namespace detail
}  // namespace csprop
