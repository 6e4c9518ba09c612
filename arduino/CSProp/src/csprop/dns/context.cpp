#include "context.h"

#include "../progress.h"

// Under AddressSanitizer the spare memory is fenced off, so that overruns within it are seen.
#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#include <sanitizer/asan_interface.h>
#endif
#endif
#ifndef ASAN_POISON_MEMORY_REGION
#define ASAN_POISON_MEMORY_REGION(start, size) static_cast<void>(0)
#define ASAN_UNPOISON_MEMORY_REGION(start, size) static_cast<void>(0)
#endif

namespace csprop {
namespace detail {
namespace dns {
namespace {

size_t misalignment(const uint8_t* pointer) {
  return reinterpret_cast<uintptr_t>(pointer) % alignof(void*);
}

}  // namespace

Context::~Context() { ASAN_UNPOISON_MEMORY_REGION(memory_.data, memory_.size); }

bool Context::fail(DnsFault fault) {
  fault_ = hasFailed() ? fault_ : fault;
  return false;
}

bool Context::spend(Work work, size_t amount) {
  reportProgress();
  uint16_t& left = left_.of[static_cast<size_t>(work)];
  if (amount > left) {
    return fail(DnsFault::kTooMuchWork);
  }
  left = static_cast<uint16_t>(left - amount);
  return !hasFailed();
}

uint8_t* Context::takeFront(size_t size) {
  if (size > gap()) {
    fail(DnsFault::kNoRoom);
    return nullptr;
  }
  ASAN_POISON_MEMORY_REGION(front_, gap());
  ASAN_UNPOISON_MEMORY_REGION(front_, size);
  front_ += size;
  return front_ - size;
}

uint8_t* Context::takeBack(size_t size) {
  if (size + alignof(void*) > gap()) {
    fail(DnsFault::kNoRoom);
    return nullptr;
  }
  back_ -= size;
  back_ -= misalignment(back_);
  ASAN_UNPOISON_MEMORY_REGION(back_, size);
  return back_;
}

Buffer Context::spare() const {
  const size_t skipped = alignof(void*) - misalignment(front_);
  ASAN_UNPOISON_MEMORY_REGION(front_, gap());
  return gap() > skipped ? Buffer(front_ + skipped, gap() - skipped) : Buffer();
}

}  // namespace dns
}  // namespace detail
}  // namespace csprop
