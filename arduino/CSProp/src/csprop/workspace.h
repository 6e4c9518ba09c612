#pragma once

#include "key.h"

namespace csprop {
namespace detail {

// The words of a number, rounded up to what the kernels take.
constexpr size_t wordsFor(size_t bits) { return (bits + 127) / 128 * 4; }

constexpr size_t kWorkspaceNumbers = 9;

}  // namespace detail

// Room for whole-number arithmetic with keys of up to Bits bits. RAM: nine times the key's
// length, which is 2,304 bytes for RSA-2048. It keeps nothing from one call to the next.
template <size_t Bits = Key::kMaxBits>
struct Workspace {
  uint32_t words[detail::kWorkspaceNumbers * detail::wordsFor(Bits)];
};

// A Workspace of any size, as calls take it.
struct Scratch {
  template <size_t Bits>
  Scratch(Workspace<Bits>& space) : words(space.words), size(sizeof space / sizeof(uint32_t)) {}

  // Uses aligned memory of any size, which may be too little.
  static Scratch within(Buffer memory) {
    return {reinterpret_cast<uint32_t*>(memory.data), memory.size / sizeof(uint32_t)};
  }

  bool fits(const Key& key) const {
    return size >= detail::kWorkspaceNumbers * detail::wordsFor(key.bits());
  }

  uint32_t* words;
  size_t size;

 private:
  Scratch(uint32_t* start, size_t count) : words(start), size(count) {}
};

}  // namespace csprop
