// All that the benchmark's vectors need of Arduino's core.
#pragma once

#include <avr/pgmspace.h>
