#pragma once

#include <stddef.h>
#include <stdint.h>

// For a call that -Os would leave in an inner loop.
#define CSPROP_INLINE inline __attribute__((always_inline))

namespace csprop {

// Bytes to read. They are not copied, so they must outlive whatever is made from them. An array
// converts to all of its bytes.
struct Bytes {
  constexpr Bytes() : data(nullptr), size(0) {}
  constexpr Bytes(const uint8_t* start, size_t count) : data(start), size(count) {}
  template <size_t N>
  constexpr Bytes(const uint8_t (&array)[N]) : data(array), size(N) {}

  // The start and the rest. Neither checks its argument, which is at most `size`.
  Bytes first(size_t count) const { return {data, count}; }
  Bytes from(size_t offset) const { return {data + offset, size - offset}; }

  const uint8_t* data;
  size_t size;
};

// Room to write in, which stays the caller's. An array converts to all of its bytes.
struct Buffer {
  constexpr Buffer() : data(nullptr), size(0) {}
  constexpr Buffer(uint8_t* start, size_t count) : data(start), size(count) {}
  template <size_t N>
  constexpr Buffer(uint8_t (&array)[N]) : data(array), size(N) {}

  uint8_t* data;
  size_t size;
};

namespace detail {

// Zeroes memory in a way that the compiler cannot drop.
void wipe(void* memory, size_t size);

// Zeroes the stack below the caller, where the calls that it made have left their secrets.
void wipeStack(size_t size);

inline size_t smaller(size_t a, size_t b) { return a < b ? a : b; }
inline size_t larger(size_t a, size_t b) { return a < b ? b : a; }

inline uint16_t load16(const uint8_t* in) {
  return static_cast<uint16_t>(static_cast<uint16_t>(in[0]) << 8 | in[1]);
}

inline uint32_t load32(const uint8_t* in) {
  return static_cast<uint32_t>(load16(in)) << 16 | load16(in + 2);
}

inline void store16(uint8_t* out, size_t value) {
  out[0] = static_cast<uint8_t>(value >> 8);
  out[1] = static_cast<uint8_t>(value);
}

inline void store32(uint8_t* out, uint32_t value) {
  store16(out, static_cast<uint16_t>(value >> 16));
  store16(out + 2, static_cast<uint16_t>(value));
}

// A base for objects that hold a secret, which should exist once.
class Uncopyable {
 public:
  Uncopyable(const Uncopyable&) = delete;
  Uncopyable& operator=(const Uncopyable&) = delete;

 protected:
  Uncopyable() = default;
  ~Uncopyable() = default;
};

}  // namespace detail
}  // namespace csprop
