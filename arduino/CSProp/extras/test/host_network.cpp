// The host's sockets and clock, behind the stand-ins for Arduino's libraries.
#include <HostClient.h>
#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <map>

// How far a test has moved the clock on.
unsigned long skippedMillis = 0;

namespace {

int connectToLoopback(uint16_t port) {
  sockaddr_in address = {};
  address.sin_family = AF_INET;
  address.sin_port = htons(port);
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  const int handle = socket(AF_INET, SOCK_STREAM, 0);
  const int on = 1;
  setsockopt(handle, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  if (connect(handle, reinterpret_cast<sockaddr*>(&address), sizeof address) != 0) {
    close(handle);
    return -1;
  }
  return handle;
}

// What has come on each socket, as a radio holds it. The library reads a few bytes at a time.
struct Received {
  uint8_t bytes[1 << 14];
  size_t start;
  size_t end;
};

std::map<int, Received> received;

// Returns 1 if there is something to read, 0 if not yet, and −1 at the end.
int await(int handle, int waitMillis) {
  Received& held = received[handle];
  if (held.start < held.end) {
    return 1;
  }
  pollfd wanted = {handle, POLLIN, 0};
  if (poll(&wanted, 1, waitMillis) == 0) {
    return 0;
  }
  const ssize_t count = recv(handle, held.bytes, sizeof held.bytes, 0);
  held.start = 0;
  held.end = count > 0 ? static_cast<size_t>(count) : 0;
  return count > 0 ? 1 : -1;
}

int receive(int handle, void* bytes, size_t size) {
  const int state = await(handle, 10);
  if (state <= 0) {
    return state;
  }
  Received& held = received[handle];
  const size_t count = std::min(size, held.end - held.start);
  memcpy(bytes, held.bytes + held.start, count);
  held.start += count;
  return static_cast<int>(count);
}

}  // namespace

int hostCall(HostCall call, int handle, const void* bytes, size_t size) {
  if (handle < 0) {
    return -1;
  }
  switch (call) {
    case kHostConnect:
      return connectToLoopback(static_cast<uint16_t>(handle));
    case kHostWrite:
      return static_cast<int>(send(handle, bytes, size, MSG_NOSIGNAL));
    case kHostRead:
      return receive(handle, const_cast<void*>(bytes), size);
    case kHostAvailable:
      return await(handle, 0);
    case kHostClose:
      received.erase(handle);
      return close(handle);
  }
  return -1;
}

unsigned long millis() {
  timespec now = {};
  clock_gettime(CLOCK_MONOTONIC, &now);
  return skippedMillis + static_cast<unsigned long>(now.tv_sec * 1000 + now.tv_nsec / 1000000);
}

void yield() {}
