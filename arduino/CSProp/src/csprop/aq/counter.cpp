// The storage holds the count twice, each time as four big-endian bytes and their complement. The
// larger good copy is the count. A new count goes first over the other copy, so while either is
// being written, a good one is at least as large as any count that was used.
#include "counter.h"

namespace csprop {
namespace {

constexpr size_t kCopySize = AqCounter::kSize / 2;

}  // namespace

// Returns zero for a copy that is not good.
uint32_t AqCounter::stored(size_t copy) const {
  uint8_t bytes[kCopySize];
  for (size_t i = 0; i < kCopySize; i++) {
    bytes[i] = read_(address_ + copy * kCopySize + i);
  }
  const uint32_t starts = detail::load32(bytes);
  return starts == ~detail::load32(bytes + 4) ? starts : 0;
}

bool AqCounter::isBlank(size_t copy) const {
  const size_t start = address_ + copy * kCopySize;
  const uint8_t first = read_(start);
  for (size_t i = 1; i < kCopySize; i++) {
    if (read_(start + i) != first) {
      return false;
    }
  }
  return first == 0 || first == 0xff;
}

bool AqCounter::store(size_t copy, uint32_t starts) const {
  uint8_t bytes[kCopySize];
  detail::store32(bytes, starts);
  detail::store32(bytes + 4, ~starts);
  for (size_t i = 0; i < kCopySize; i++) {
    const size_t address = address_ + copy * kCopySize + i;
    if (read_(address) != bytes[i]) {
      write_(address, bytes[i]);
    }
    if (read_(address) != bytes[i]) {
      return false;
    }
  }
  return true;
}

bool AqCounter::countStart() {
  if (read_ == nullptr || write_ == nullptr) {
    return false;
  }
  const uint32_t copies[] = {stored(0), stored(1)};
  const size_t lesser = copies[0] <= copies[1] ? 0 : 1;
  const uint32_t last = copies[1 - lesser];
  // Before the first count, only copy 0 can have been cut short.
  if ((last == 0 && !isBlank(1)) || last + 1 == 0) {
    return false;
  }
  starts_ = last + 1;
  return store(lesser, starts_) && store(1 - lesser, starts_);
}

AqStatus AqCounter::next(Buffer out) {
  if (out.size < kValueSize) {
    return AqStatus::kNoRoom;
  }
  if (uses_ == 0 && !countStart()) {
    return AqStatus::kBadCounter;
  }
  detail::store32(out.data, starts_);
  detail::store32(out.data + 4, uses_++);
  return AqStatus::kOk;
}

}  // namespace csprop
