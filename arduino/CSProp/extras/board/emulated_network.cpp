#include <WiFiNINA.h>

// scripts/m0/network.py answers this call, if it is running, by changing the first argument.
__attribute__((naked)) int hostCall(HostCall /*call*/, int /*handle*/, const void* /*bytes*/,
                                    size_t /*size*/) {
  __asm__("bx lr");
}
