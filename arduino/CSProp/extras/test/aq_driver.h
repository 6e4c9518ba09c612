// The driver of the AQ tests, which also fits a Mega. It speaks the messages of driver.h.
#pragma once

#include "operations.h"

extern const Operation kAqArithmetic[7];

// These mark bytes as a secret, and as none. They do nothing but in aq_secrecy.cpp.
void conceal(const void* bytes, size_t size);
void disclose(const void* bytes, size_t size);

inline csprop::Bytes concealed(csprop::Bytes bytes) {
  conceal(bytes.data, bytes.size);
  return bytes;
}
