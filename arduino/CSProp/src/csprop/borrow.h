#pragma once

#include "bytes.h"

namespace csprop {
namespace detail {

// Aligned memory. `new (room) T(…)` makes an object in it; an AVR has no <new> to say so.
struct Room {
  uint8_t* data;
};

// Runs work(Room) on `size` bytes: of the idle memory if that has them, and otherwise of the stack.
template <typename Work>
void borrow(size_t size, Buffer idle, Work work) {
  const size_t skipped = -reinterpret_cast<uintptr_t>(idle.data) % alignof(void*);
  work(Room{idle.size >= skipped + size ? idle.data + skipped
                                        : static_cast<uint8_t*>(__builtin_alloca(size))});
}

}  // namespace detail
}  // namespace csprop

// NOLINTNEXTLINE(misc-new-delete-overloads,cert-dcl54-cpp): nothing is allocated.
inline void* operator new(size_t /*size*/, csprop::detail::Room room) { return room.data; }
