#include "name.h"

#include <string.h>

namespace csprop {
namespace detail {
namespace dns {
namespace {

const uint8_t kRoot[] = {0};

int compareLabels(Bytes a, Bytes b) {
  for (size_t i = 0; i < a.size && i < b.size; i++) {
    if (toLower(a.data[i]) != toLower(b.data[i])) {
      return toLower(a.data[i]) - toLower(b.data[i]);
    }
  }
  return static_cast<int>(a.size) - static_cast<int>(b.size);
}

}  // namespace

Name::Name() : wire_(kRoot) {}

size_t Name::measure(Bytes bytes) {
  for (size_t at = 0; at < bytes.size && at < kMaxName && bytes.data[at] <= kMaxLabel;
       at += 1U + bytes.data[at]) {
    if (bytes.data[at] == 0) {
      return at + 1;
    }
  }
  return 0;
}

bool Name::parse(uint8_t* out, const char* text) {
  if (text == nullptr || *text == '\0') {
    return false;
  }
  size_t at = 0;
  for (text += strcmp(text, ".") == 0 ? 1 : 0; *text != '\0'; text += *text == '.' ? 1 : 0) {
    size_t length = 0;
    for (; *text != '\0' && *text != '.'; text++) {
      const auto c = static_cast<uint8_t>(*text);
      if (c <= ' ' || c > '~' || c == '\\' || length == kMaxLabel || at + length + 2 >= kMaxName) {
        return false;
      }
      out[at + ++length] = toLower(c);
    }
    if (length == 0) {
      return false;
    }
    out[at] = static_cast<uint8_t>(length);
    at += 1 + length;
  }
  out[at] = 0;
  return true;
}

Bytes Name::wire() const {
  size_t at = 0;
  while (wire_[at] != 0) {
    at += 1U + wire_[at];
  }
  return {wire_, at + 1};
}

size_t Name::labels() const {
  size_t count = 0;
  for (const uint8_t* label = wire_; *label != 0; label += 1 + *label) {
    count++;
  }
  return count;
}

Name Name::suffix(size_t count) const {
  const uint8_t* label = wire_;
  for (size_t left = labels(); left > count; left--) {
    label += 1 + *label;
  }
  return Name(label);
}

bool Name::operator==(Name other) const {
  for (Name a = *this; a.wire_ != other.wire_;) {
    if (a.wire_[0] != other.wire_[0] || compareLabels(a.firstLabel(), other.firstLabel()) != 0) {
      return false;
    }
    if (a.wire_[0] == 0) {
      break;
    }
    other.wire_ += 1 + a.wire_[0];
    a.wire_ += 1 + a.wire_[0];
  }
  return true;
}

bool Name::precedes(Name other) const {
  const size_t shared = sharedLabels(other);
  if (shared == labels() || shared == other.labels()) {
    return shared < other.labels();
  }
  return compareLabels(suffix(shared + 1).firstLabel(), other.suffix(shared + 1).firstLabel()) < 0;
}

size_t Name::sharedLabels(Name other) const {
  Name a = suffix(other.labels());
  Name b = other.suffix(labels());
  size_t shared = 0;
  for (; a.wire_[0] != 0; a.wire_ += 1 + a.wire_[0], b.wire_ += 1 + b.wire_[0]) {
    shared = compareLabels(a.firstLabel(), b.firstLabel()) == 0 ? shared + 1 : 0;
  }
  return shared;
}

Wildcard::Wildcard(Name parent) {
  wire_[0] = 1;
  wire_[1] = '*';
  memcpy(wire_ + 2, parent.wire().data, parent.wire().size);
}

}  // namespace dns
}  // namespace detail
}  // namespace csprop
