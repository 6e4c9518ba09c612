// The test driver does what a request says, so that one suite in Java can judge both the host build
// and the Thumb build. A message is a row of fields, each a 16-bit length and that many bytes. The
// first field of a request names the operation. On a pipe, a message has a 32-bit length in front.
#pragma once

#include <stdint.h>

extern "C" {
extern uint8_t request[1 << 16];
extern uint32_t requestSize;
extern uint8_t response[1 << 12];

// Answers the request, and returns the size of the response.
int serve();
}
