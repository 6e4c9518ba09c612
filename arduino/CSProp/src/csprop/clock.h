#pragma once

#include <stdint.h>

namespace csprop {

// The day before this library was compiled, in seconds since 1970. It is the default floor of the
// clock: a gateway can often set the time, and an old one would revive expired signatures.
uint32_t buildTime();

}  // namespace csprop
