// Serves a test driver in the simulator.
#include "../test/driver.h"
#include "port.h"

int main() {
  while (true) {
    requestSize = receiveMessage(request, sizeof request);
    command(kStartCounting);
    const int size = serve();
    command(kStopCounting);
    sendMessage(response, static_cast<size_t>(size));
  }
}
