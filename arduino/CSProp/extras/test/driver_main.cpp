// Serves the test driver on standard input and output.
#include <csprop/bytes.h>
#include <stdio.h>

#include "driver.h"

int main() {
  uint8_t length[4];
  while (fread(length, sizeof length, 1, stdin) == 1) {
    requestSize = csprop::detail::load32(length);
    if (requestSize > sizeof request || fread(request, requestSize, 1, stdin) != 1) {
      return 1;
    }
    const auto size = static_cast<uint32_t>(serve());
    csprop::detail::store32(length, size);
    if (fwrite(length, sizeof length, 1, stdout) != 1 ||
        fwrite(response, 1, size, stdout) != size || fflush(stdout) != 0) {
      return 1;
    }
  }
  return 0;
}
