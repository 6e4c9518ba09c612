#pragma once

#include "aq_status.h"
#include "element.h"

namespace csprop {
namespace detail {
namespace aq {

// How deep a call goes, when it seals with a table for its receiver and otherwise. Tests hold both
// on an AVR and on a Cortex-M0+, with about 200 bytes left for other compilers and an interrupt.
#if defined(__AVR__)
constexpr size_t kShallowStack = 1850;
constexpr size_t kDeepStack = 2400;
#elif defined(ARDUINO) || defined(CSPROP_THUMB)
constexpr size_t kShallowStack = 2200;
constexpr size_t kDeepStack = 2650;
#else
constexpr size_t kShallowStack = 4096;
constexpr size_t kDeepStack = 4096;
#endif

template <typename Work>
__attribute__((noinline)) AqStatus inOwnFrame(const Work& work) {
  return work();
}

// Does the work, and then zeroes the stack where it has left its secrets.
template <typename Work>
AqStatus wipingStack(const Work& work, size_t depth = kDeepStack) {
  const AqStatus status = inOwnFrame(work);
  wipeStack(depth);
  return status;
}

}  // namespace aq
}  // namespace detail
}  // namespace csprop
