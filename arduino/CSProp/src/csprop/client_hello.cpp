#include "client_hello.h"

#include <string.h>

namespace csprop {
namespace detail {
namespace {

constexpr uint32_t kClientHello = 1;
constexpr uint16_t kSupportedGroups = 10;
constexpr uint16_t kX25519 = 29;

// Returns where a field ends that has its length in front, or something past the message's end.
size_t endOfField(Buffer message, size_t start, size_t lengthSize) {
  if (start + lengthSize > message.size) {
    return message.size + 1;
  }
  return start + lengthSize +
         (lengthSize == 1 ? message.data[start] : load16(message.data + start));
}

bool moveToFront(Buffer groups) {
  for (size_t at = 0; at + 2 <= groups.size; at += 2) {
    if (load16(groups.data + at) == kX25519) {
      memmove(groups.data + 2, groups.data, at);
      store16(groups.data, kX25519);
      return true;
    }
  }
  return false;
}

}  // namespace

bool preferX25519(Buffer hello) {
  if (hello.size < 4 || load32(hello.data) != (kClientHello << 24 | (hello.size - 4))) {
    return false;
  }
  // After the version and the random bytes come the session, the suites and the compression
  // methods.
  const size_t extensions = endOfField(hello, endOfField(hello, endOfField(hello, 38, 1), 2), 1);
  for (size_t at = extensions + 2, end = 0; (end = endOfField(hello, at + 2, 2)) <= hello.size;
       at = end) {
    if (load16(hello.data + at) == kSupportedGroups && end >= at + 6) {
      return moveToFront({hello.data + at + 6, end - at - 6});
    }
  }
  return false;
}

}  // namespace detail
}  // namespace csprop
