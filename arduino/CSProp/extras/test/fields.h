// Reads and writes the fields of the test driver's messages.
#pragma once

#include <csprop/bytes.h>
#include <string.h>

class FieldReader {
 public:
  explicit FieldReader(csprop::Bytes message) : rest_(message) {}

  // Fields past the end are empty.
  csprop::Bytes bytes() {
    if (rest_.size < 2) {
      return {};
    }
    const size_t size = csprop::detail::smaller(csprop::detail::load16(rest_.data), rest_.size - 2);
    const csprop::Bytes field = rest_.from(2).first(size);
    rest_ = rest_.from(2 + size);
    return field;
  }

  uint32_t number() {
    const csprop::Bytes field = bytes();
    return field.size == 4 ? csprop::detail::load32(field.data) : 0;
  }

  csprop::Bytes rest() const { return rest_; }

 private:
  csprop::Bytes rest_;
};

class FieldWriter {
 public:
  explicit FieldWriter(uint8_t* message) : start_(message), next_(message) {}

  // Returns where to put a field of this size.
  csprop::Buffer add(size_t size) {
    csprop::detail::store16(next_, size);
    next_ += 2 + size;
    return {next_ - size, size};
  }

  void add(const char* text) { memcpy(add(strlen(text)).data, text, strlen(text)); }

  template <size_t Count>
  void addNumbers(const uint32_t (&numbers)[Count]) {
    for (const uint32_t number : numbers) {
      csprop::detail::store32(add(4).data, number);
    }
  }

  size_t size() const { return static_cast<size_t>(next_ - start_); }

 private:
  uint8_t* start_;
  uint8_t* next_;
};

inline bool operator==(csprop::Bytes field, const char* text) {
  return field.data != nullptr && field.size == strlen(text) &&
         memcmp(field.data, text, field.size) == 0;
}
