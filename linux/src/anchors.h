#pragma once

#include "text.h"

namespace csprop {
namespace os {

// The data of the root's DS records. With none, the built-in ones count.
struct Anchors {
  static constexpr size_t kMaxCount = 16;
  static constexpr size_t kMaxEntry = 2048;

  // Room for one entry of a file, as text and decoded.
  struct Workspace {
    char entry[kMaxEntry];
    uint8_t data[kMaxEntry];
  };

  // Reads DS and DNSKEY records in zone format. A file that exists must hold one that is usable.
  bool read(const char* path, TextFile::Need need, Workspace& room, Problem& problem);

  // Bytes alone, so that two sets can be compared whole.
  struct {
    uint8_t size;
    uint8_t data[4 + 48];
  } records[kMaxCount];
  uint8_t count;
};

}  // namespace os
}  // namespace csprop
