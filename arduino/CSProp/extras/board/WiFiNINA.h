// The part of WiFiNINA that the examples use.
#pragma once

#include <HostClient.h>
#include <stdlib.h>

RESERVE_RAM(wifiRam, 272);

// The real client has this much of the heap from when it dials until it stops.
class SocketBuffer {
 public:
  void hold() { bytes_ = malloc(1500); }

  void release() {
    free(bytes_);
    bytes_ = nullptr;
  }

 private:
  void* bytes_ = nullptr;
};

using WiFiClient = BufferedHostClient<SocketBuffer>;

enum { WL_CONNECTED = 3 };

class WiFiClass {
 public:
  int begin(const char* /*network*/, const char* /*password*/) { return status_ = WL_CONNECTED; }
  int status() const { return status_; }
  unsigned long getTime() const {
    return status_ == WL_CONNECTED ? bootTime_ + millis() / 1000 : 0;
  }

 private:
  unsigned long bootTime_ = 1;  // First, where scripts/m0/sketch.py sets it.
  int status_ = 0;
};

extern WiFiClass WiFi;
