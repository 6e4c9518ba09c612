// The test driver does what a request says, so that one suite in Java can judge both the host build
// and the Thumb build. A message is a row of fields, each a 16-bit length and that many bytes. The
// first field of a request names the operation. On a pipe, a message has a 32-bit length in front.
#pragma once

#include <stdint.h>

#ifdef __AVR__
constexpr uint32_t kRequestRoom = 640;
constexpr uint32_t kResponseRoom = 640;
#else
constexpr uint32_t kRequestRoom = 1 << 16;
constexpr uint32_t kResponseRoom = 1 << 12;
#endif

extern "C" {
extern uint8_t request[kRequestRoom];
extern uint32_t requestSize;
extern uint8_t response[kResponseRoom];

// Answers the request, and returns the size of the response.
int serve();
}
