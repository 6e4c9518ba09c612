// The host's sockets and clock, behind the stand-ins for Arduino's libraries.
#include <HostClient.h>
#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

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

int receive(int handle, void* bytes, size_t size, int flags, int waitMillis) {
  pollfd wanted = {handle, POLLIN, 0};
  if (poll(&wanted, 1, waitMillis) == 0) {
    return 0;
  }
  const ssize_t count = recv(handle, bytes, size, flags);
  return count > 0 ? static_cast<int>(count) : -1;
}

}  // namespace

int hostCall(HostCall call, int handle, const void* bytes, size_t size) {
  uint8_t next = 0;
  if (handle < 0) {
    return -1;
  }
  switch (call) {
    case kHostConnect:
      return connectToLoopback(static_cast<uint16_t>(handle));
    case kHostWrite:
      return static_cast<int>(send(handle, bytes, size, MSG_NOSIGNAL));
    case kHostRead:
      return receive(handle, const_cast<void*>(bytes), size, 0, 10);
    case kHostAvailable:
      return receive(handle, &next, 1, MSG_PEEK, 0);
    case kHostClose:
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
