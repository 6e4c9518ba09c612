// For LD_PRELOAD. It interrupts every other call, as a signal would, and ends the program at a
// descriptor that would outlive an exec, or a send that could raise SIGPIPE.
#undef _FORTIFY_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace {

bool interrupts(unsigned& calls) {
  errno = EINTR;
  return calls++ % 2 == 0;
}

bool interrupts(int descriptor, unsigned& calls) {
  if ((fcntl(descriptor, F_GETFD) & FD_CLOEXEC) == 0) {
    abort();
  }
  return interrupts(calls);
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
#pragma GCC visibility push(default)
extern "C" {

ssize_t read(int file, void* out, size_t size) {
  static unsigned calls;
  return interrupts(file, calls) ? -1 : syscall(SYS_read, file, out, size);
}

ssize_t recv(int socket, void* out, size_t size, int flags) {
  static unsigned calls;
  return interrupts(socket, calls) ? -1 : recvfrom(socket, out, size, flags, nullptr, nullptr);
}

ssize_t send(int socket, const void* data, size_t size, int flags) {
  static unsigned calls;
  if ((flags & MSG_NOSIGNAL) == 0) {
    abort();
  }
  return interrupts(socket, calls) ? -1 : sendto(socket, data, size, flags, nullptr, 0);
}

int poll(pollfd* watched, nfds_t count, int millis) {
  static unsigned calls;
  const timespec limit = {millis / 1000, millis % 1000 * 1000000L};
  return interrupts(calls) ? -1 : ppoll(watched, count, &limit, nullptr);
}
}
#pragma GCC visibility pop
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
