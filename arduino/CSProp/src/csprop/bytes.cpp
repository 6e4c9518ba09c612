#include "bytes.h"

#include <string.h>

namespace csprop {
namespace detail {

void wipe(void* memory, size_t size) {
  memset(memory, 0, size);
  __asm__ volatile("" : : "r"(memory) : "memory");
}

__attribute__((noinline)) void wipeStack(size_t size) { wipe(__builtin_alloca(size), size); }

}  // namespace detail
}  // namespace csprop
