// A row is two functions that scripts/m0/bench.py calls by name. Each returns 1 if all went well.
#pragma once

#include <Arduino.h>
#include <CSProp.h>
#include <csprop/borrow.h>

#include "../../examples/Benchmark/vectors.h"
#include "lazy.h"

#define ROW(name, prepared, succeeded)                           \
  extern "C" int prepare_##name() { return (prepared) ? 1 : 0; } \
  extern "C" int run_##name() { return (succeeded) ? 1 : 0; }

// How many bytes a row with no network would take over the link. It is not the row's own RAM.
extern "C" uint32_t linkBytes;

inline bool receives(size_t size) {
  linkBytes = static_cast<uint32_t>(size);
  return true;
}
