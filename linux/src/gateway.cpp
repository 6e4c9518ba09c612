#include "gateway.h"

#include <arpa/inet.h>
#include <errno.h>
#include <net/if.h>
#include <poll.h>
#include <string.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

#include "text.h"

namespace csprop {
namespace os {
namespace {

constexpr int64_t kResendMillis = 1000;
constexpr size_t kMaxQuery = 1024;

int64_t earlier(int64_t a, int64_t b) { return a < b ? a : b; }

bool isTransient() { return errno == EAGAIN || errno == EINTR; }

// Cuts the text at a character, and returns what followed that or null.
char* cut(char* text, char at) {
  char* found = strchr(text, at);
  if (found != nullptr) {
    *found++ = '\0';
  }
  return found;
}

}  // namespace

bool Address::parse(const char* text) {
  char copy[96];
  if (strlen(text) >= sizeof copy) {
    return false;
  }
  char* host = static_cast<char*>(memcpy(copy, text, strlen(text) + 1));
  const char* portText = nullptr;
  if (*host == '[') {
    const char* after = cut(++host, ']');
    if (after == nullptr || (*after != '\0' && *after != ':')) {
      return false;
    }
    portText = *after == ':' ? after + 1 : nullptr;
  } else if (strchr(host, ':') == strrchr(host, ':')) {
    portText = cut(host, ':');
  }
  const char* scope = cut(host, '%');
  v6 = {};
  if (scope == nullptr && inet_pton(AF_INET, host, &v4.sin_addr) == 1) {
    v4.sin_family = AF_INET;
  } else if (inet_pton(AF_INET6, host, &v6.sin6_addr) == 1) {
    v6.sin6_family = AF_INET6;
    // An interface that is not there yet leaves a gateway that cannot be reached yet.
    if (scope != nullptr && !parseNumber(scope, 0, UINT32_MAX, v6.sin6_scope_id)) {
      v6.sin6_scope_id = if_nametoindex(scope);
    }
  } else {
    return false;
  }
  uint32_t port = 53;
  const bool hasPort = portText == nullptr || parseNumber(portText, 1, 0xffff, port);
  setPort(static_cast<uint16_t>(port));
  return hasPort;
}

void Address::setPort(uint16_t port) {
  (any.sa_family == AF_INET ? v4.sin_port : v6.sin6_port) = htons(port);
}

int64_t monotonicMillis() {
  timespec now = {};
  clock_gettime(CLOCK_BOOTTIME, &now);
  return static_cast<int64_t>(now.tv_sec) * 1000 + now.tv_nsec / 1000000;
}

void GatewayLink::aim(const Address& address, Transport transport, int64_t timeoutMillis,
                      int64_t endMillis) {
  if (transport != transport_ || memcmp(&address.any, &address_.any, address.size()) != 0) {
    abort();
  }
  address_ = address;
  transport_ = transport;
  timeout_ = timeoutMillis;
  end_ = endMillis;
}

bool GatewayLink::begin() {
  const int64_t now = monotonicMillis();
  deadline_ = now + timeout_;
  unread_ = {};
  return now < end_;
}

bool GatewayLink::write(Bytes query) {
  if (transport_ == Transport::kUdp) {
    return connect() && exchangeOverUdp(query);
  }
  // Some servers take only one query on a connection.
  return (socket_ >= 0 && exchangeOverTcp(query)) ||
         (monotonicMillis() < deadline_ && connect() && exchangeOverTcp(query));
}

bool GatewayLink::read(Buffer out) {
  if (out.size > unread_.size) {
    return false;
  }
  memcpy(out.data, unread_.data, out.size);
  unread_ = unread_.from(out.size);
  return true;
}

void GatewayLink::abort() {
  if (socket_ >= 0) {
    close(socket_);
  }
  socket_ = -1;
}

bool GatewayLink::connect() {
  abort();
  const int kind = transport_ == Transport::kTcp ? SOCK_STREAM : SOCK_DGRAM;
  socket_ = socket(address_.any.sa_family, kind | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
  return socket_ >= 0 &&
         (::connect(socket_, &address_.any, address_.size()) == 0 || errno == EINPROGRESS);
}

bool GatewayLink::await(short event, int64_t until) const {
  for (int64_t left = until - monotonicMillis(); left > 0; left = until - monotonicMillis()) {
    pollfd watched = {socket_, event, 0};
    const int ready = poll(&watched, 1, static_cast<int>(left));
    if (ready > 0 || (ready < 0 && errno != EINTR)) {
      return ready > 0;
    }
  }
  return false;
}

bool GatewayLink::exchangeOverTcp(Bytes query) {
  while (query.size > 0) {
    const ssize_t sent = send(socket_, query.data, query.size, MSG_NOSIGNAL);
    if (sent < 0 && !(isTransient() && await(POLLOUT, deadline_))) {
      return false;
    }
    query = query.from(sent < 0 ? 0 : static_cast<size_t>(sent));
  }
  size_t size = 0;
  while (size < 2 || size < 2U + detail::load16(reply_)) {
    if (!await(POLLIN, deadline_)) {
      return false;
    }
    const ssize_t got = recv(socket_, reply_ + size, sizeof reply_ - size, 0);
    if (got == 0 || (got < 0 && !isTransient())) {
      return false;
    }
    size += got < 0 ? 0 : static_cast<size_t>(got);
  }
  unread_ = {reply_, size};
  return true;
}

// A stranger can send datagrams too, and could forge an unsigned name. So each query has a socket
// of its own and a random id, which the reply gets back as the validator's.
bool GatewayLink::exchangeOverUdp(Bytes query) {
  uint8_t datagram[kMaxQuery];
  const size_t size = query.size - 2;
  if (size > sizeof datagram) {
    return false;
  }
  memcpy(datagram, query.data + 2, size);
  if (getrandom(datagram, 2, GRND_NONBLOCK) != 2) {
    return false;
  }
  while (monotonicMillis() < deadline_ && send(socket_, datagram, size, 0) >= 0) {
    const int64_t resendAt = earlier(monotonicMillis() + kResendMillis, deadline_);
    while (await(POLLIN, resendAt)) {
      const ssize_t got = recv(socket_, reply_ + 2, sizeof reply_ - 2, 0);
      if (got < 0 && !isTransient()) {
        return false;
      }
      if (got >= 4 && memcmp(reply_ + 2, datagram, 2) == 0) {
        detail::store16(reply_, static_cast<size_t>(got));
        memcpy(reply_ + 2, query.data + 2, 2);
        unread_ = {reply_, 2 + static_cast<size_t>(got)};
        const bool isTruncated = (reply_[4] & 0x02) != 0;
        return !isTruncated;
      }
    }
  }
  return false;
}

}  // namespace os
}  // namespace csprop
