#pragma once

#include <csprop/dns/name.h>

#include "anchors.h"
#include "gateway.h"

namespace csprop {
namespace os {

// What the files say. No variable of the environment counts, so a setuid program is safe.
struct Config {
  static constexpr size_t kMaxGateways = 8;
  static constexpr int kMaxPath = 1024;

  // Names in wire format, one after another.
  struct Names {
    bool add(detail::dns::Name name);
    Bytes bytes() const { return {data, size}; }

    uint8_t data[4096];
    size_t size;
  };

  // Reads the config file, the anchors and resolv.conf. Null stands for the usual file.
  bool read(const char* configPath, const char* anchorPath, Problem& problem);

  Address gateways[kMaxGateways];
  size_t gatewayCount;
  uint32_t timeoutSeconds;
  Anchors anchors;
  Names negativeAnchors;
  Names search;

  // What reading needs, which is too much for the stack of a small thread.
  struct Workspace {
    char anchorPath[kMaxPath];  // Each is empty unless the config file names one.
    char resolvPath[kMaxPath];
    Anchors::Workspace anchors;
  } room;
};

// Reads a name as people type one, in lower case, to kMaxName bytes. It refuses what is more likely
// a URL or a list.
bool parseName(uint8_t* out, const char* text);

}  // namespace os
}  // namespace csprop
