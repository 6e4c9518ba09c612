// The network driver's operations on a SecureClient. Their names start with "client-".
#include <HostClient.h>
#include <bearssl.h>
// BearSSL's header goes first.
#include <CSPropSecureClient.h>

#include <memory>
#include <string>
#include <vector>

#include "operations.h"
#include "root_fields.h"

extern unsigned long skippedMillis;

namespace {

using csprop::Bytes;

uint32_t now;
uint32_t seeds;
bool hasEntropy;

template <int Socket>
struct DialCounter {
  static uint32_t& count() {
    static uint32_t dials = 0;
    return dials;
  }
  static void hold() { count()++; }
  static void release() {}
};

using GatewayDials = DialCounter<0>;
using OriginDials = DialCounter<1>;

bool entropy(uint8_t* out, size_t size) {
  uint8_t count[4];
  csprop::detail::store32(count, ++seeds);
  uint8_t digest[64];
  csprop::Hasher(csprop::kSha512).update(count).finish(digest);
  memcpy(out, digest, size);
  return hasEntropy;
}

uint16_t readPort(FieldReader& in) { return static_cast<uint16_t>(in.number()); }

// From the gateway's two ports, the DNS anchor, and the root's name, modulus and exponent.
struct Device {
  explicit Device(Bytes request)
      : fields(request.data, request.data + request.size),
        in({fields.data(), fields.size()}),
        client{toOrigin, toGateway, {127, 0, 0, 1}, memory, readPort(in), readPort(in)},
        anchor(in.bytes()),
        root(readRoot(in)) {
    client.setAnchors(&anchor, 1);
  }

  ~Device() { client.stop(); }

  std::vector<uint8_t> fields;
  FieldReader in;
  BufferedHostClient<OriginDials> toOrigin;
  BufferedHostClient<GatewayDials> toGateway;
  uint8_t memory[csprop::kSecureClientMemory] = {};
  csprop::SecureClient client;
  Bytes anchor;
  br_x509_trust_anchor root;
};

std::unique_ptr<Device> device;

// Takes 1 if there is entropy, and then a Device's fields.
void start(FieldReader& in, FieldWriter& out) {
  hasEntropy = in.number() == 1;
  device.reset(new Device(in.rest()));
  const auto clock = []() -> unsigned long { return now; };
  out.add(device->client.begin(entropy, clock, &device->root, 1).message());
}

void set(FieldReader& in, FieldWriter& /*out*/) {
  const Bytes option = in.bytes();
  if (option == "require-dnssec") {
    device->client.requireDnssec();
  } else if (option == "require-proofs") {
    device->client.requireProofs();
  } else if (option == "floor") {
    device->client.setFloor(in.number());
  } else if (option == "no-anchors") {
    device->client.setAnchors(nullptr, 0);
  } else if (option == "clear-flags") {
    device->client.beforeHandshake(
        [](br_ssl_client_context* context) { br_ssl_engine_set_all_flags(&context->eng, 0); });
  } else if (option == "only-rsa") {
    device->client.beforeHandshake([](br_ssl_client_context* context) {
      const uint16_t suite = BR_TLS_RSA_WITH_AES_128_GCM_SHA256;
      br_ssl_engine_set_suites(&context->eng, &suite, 1);
    });
  } else if (option == "slow-origin") {
    device->client.beforeHandshake([](br_ssl_client_context*) { skippedMillis += 60000; });
  } else if (option == "time-limit") {
    device->client.setTimeLimit(in.number());
  } else if (option == "skip-millis") {
    skippedMillis += in.number();
  } else {
    hasEntropy = in.number() == 1;
  }
}

// Takes the time, a port, a name, and "by-address" or nothing. It answers with the message, the
// result, whether it is connected, how many times it has dialled the gateway, dialled the origin
// and seeded, and whether the gateway's socket is open.
void connect(FieldReader& in, FieldWriter& out) {
  now = in.number();
  const uint16_t port = readPort(in);
  const Bytes field = in.bytes();
  const std::string name(field.data, field.data + field.size);
  GatewayDials::count() = OriginDials::count() = 0;
  const uint32_t seedsBefore = seeds;
  const IPAddress address(127, 0, 0, 1);
  int result = 0;
  if (in.bytes() == "by-address") {
    result = name.empty() ? device->client.connect(address, port)
                          : device->client.connect(address, port, name.c_str());
  } else {
    result = device->client.connect(name.c_str(), port);
  }
  out.add(device->client.message());
  out.addNumbers({static_cast<uint32_t>(result), device->client.connected(), GatewayDials::count(),
                  OriginDials::count(), (seeds - seedsBefore) / 2,
                  static_cast<bool>(device->toGateway) ? 1U : 0U});
}

// Sends bytes, and reads until the connection ends. It answers with the digest of what came, how
// many bytes went and came, BearSSL's error, the memory's bytes ORed together, and whether the
// origin's socket was open after the writing.
void exchange(FieldReader& in, FieldWriter& out) {
  csprop::SecureClient& client = device->client;
  const Bytes sent = in.bytes();
  const size_t written = client.write(sent.data, sent.size);
  // If asked, it waits for the reply's start, and writes on until that fails.
  for (bool writes = in.number() == 1; writes;) {
    writes = client.available() == 0 || client.write(sent.data, sent.size) > 0;
  }
  const uint32_t holdsSocket = static_cast<bool>(device->toOrigin) ? 1 : 0;
  csprop::Hasher hasher(csprop::kSha256);
  uint32_t count = 0;
  while (client.connected() != 0) {
    uint8_t piece[100];
    const int first = client.peek();
    if (first >= 0) {
      piece[0] = static_cast<uint8_t>(client.read());
      const int rest = client.read(piece + 1, sizeof piece - 1);
      const size_t size = rest > 0 ? 1 + static_cast<size_t>(rest) : 1;
      hasher.update({piece, first == piece[0] ? size : 0});
      count += static_cast<uint32_t>(size);
    }
  }
  client.stop();
  hasher.finish(out.add(32).data);
  uint8_t left = 0;
  for (const uint8_t each : device->memory) {
    left |= each;
  }
  out.addNumbers({static_cast<uint32_t>(written), count, static_cast<uint32_t>(client.errorCode()),
                  left, holdsSocket});
}

}  // namespace

const Operation kClientOperations[] = {{"client-start", start},
                                       {"client-set", set},
                                       {"client-connect", connect},
                                       {"client-exchange", exchange}};
