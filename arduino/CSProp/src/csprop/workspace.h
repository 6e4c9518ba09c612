#pragma once

#include "key.h"

namespace csprop {
namespace detail {

// The words of a number, rounded up to what the kernels take.
constexpr size_t wordsFor(size_t bits) { return (bits + 127) / 128 * 4; }

constexpr size_t kWorkspaceNumbers = 9;

struct Scratch;

}  // namespace detail

// Room for whole-number arithmetic with keys of up to Bits bits. Pass one wherever a call takes a
// detail::Scratch; a longer key gets kNoRoom. It keeps nothing from one call to the next, so one
// serves every call that does not overlap another.
//
// RAM: nine times the key's length, which is 2,304 bytes for RSA-2048.
template <size_t Bits = Key::kMaxBits>
class Workspace {
  friend struct detail::Scratch;

  uint32_t words_[detail::kWorkspaceNumbers * detail::wordsFor(Bits)];
};

namespace detail {

// A Workspace of any size, as calls take it.
struct Scratch {
  template <size_t Bits>
  Scratch(Workspace<Bits>& space) : words(space.words_), size(sizeof space / sizeof(uint32_t)) {}

  // Uses aligned memory of any size, which may be too little.
  static Scratch within(Buffer memory) {
    return {reinterpret_cast<uint32_t*>(memory.data), memory.size / sizeof(uint32_t)};
  }

  bool fits(const Key& key) const { return size >= kWorkspaceNumbers * wordsFor(key.bits()); }

  uint32_t* words;
  size_t size;

 private:
  Scratch(uint32_t* start, size_t count) : words(start), size(count) {}
};

}  // namespace detail
}  // namespace csprop
