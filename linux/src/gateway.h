#pragma once

#include <csprop/link.h>
#include <netinet/in.h>

namespace csprop {
namespace os {

struct Address {
  // Reads an IPv4 or IPv6 address, with its port as in 192.0.2.1:53 or [fe80::1%eth0]:53, or
  // for 53.
  bool parse(const char* text);

  void setPort(uint16_t port);
  socklen_t size() const { return any.sa_family == AF_INET ? sizeof v4 : sizeof v6; }

  union {
    sockaddr_in6 v6;
    sockaddr_in v4;
    sockaddr any;
  };
};

enum class Transport : uint8_t { kTcp, kUdp };

// Milliseconds on a clock that nobody sets.
int64_t monotonicMillis();

// A socket to one gateway, which must be closed before the program gets control back: it might
// close the descriptor, or share it with a child.
class GatewayLink final : public Link, detail::Uncopyable {
 public:
  ~GatewayLink() { abort(); }

  // Sets where the next queries go, how long each may take, and when the last must have ended.
  void aim(const Address& address, Transport transport, int64_t timeoutMillis, int64_t endMillis);

  // Forgets the socket without closing it.
  void disown() { socket_ = -1; }

  bool begin() override;
  bool write(Bytes query) override;  // Takes a whole query, and waits for the whole reply.
  bool read(Buffer out) override;
  void abort() override;

 private:
  bool connect();
  bool await(short event, int64_t until) const;
  bool exchangeOverTcp(Bytes query);
  bool exchangeOverUdp(Bytes query);

  Address address_ = {};
  Transport transport_ = Transport::kTcp;
  int64_t timeout_ = 0;
  int64_t end_ = 0;
  int64_t deadline_ = 0;
  int socket_ = -1;
  Bytes unread_;
  uint8_t reply_[2 + 0xffff];
};

}  // namespace os
}  // namespace csprop
