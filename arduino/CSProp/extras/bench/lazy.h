#pragma once

#include <csprop/borrow.h>

// Memory for an object that a set-up makes, since the emulator runs no constructors.
template <typename T>
class Lazy {
 public:
  template <typename... Arguments>
  T& make(Arguments&&... arguments) {
    return *new (csprop::detail::Room{memory_}) T(arguments...);
  }

  T& operator*() {
    void* memory = memory_;
    return *static_cast<T*>(memory);
  }

 private:
  alignas(T) uint8_t memory_[sizeof(T)];
};
