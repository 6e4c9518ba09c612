// Joins CSProp to any Arduino Client, such as a WiFiClient.
#pragma once

#include <Arduino.h>
#include <Client.h>

#include "CSProp.h"

namespace csprop {

// A connection to one gateway, which stays open between exchanges. The Client must outlive it, and
// serve nothing else.
class ClientLink final : public Link {
 public:
  // The gateway is given by address, since no name can be trusted yet. An exchange gets the
  // timeout in all, after whatever the Client takes to connect and to write.
  ClientLink(Client& client, const IPAddress& gateway, uint16_t port,
             unsigned long timeoutMillis = 5000)
      : client_(client), gateway_(gateway), port_(port), timeout_(timeoutMillis) {}

  // The rest is as Link describes.
  bool begin() override {
    // Bytes that nobody asked for mean that the connection is out of step.
    if (client_.connected() == 0 || client_.available() > 0) {
      client_.stop();
      if (client_.connect(gateway_, port_) != 1) {
        return false;
      }
    }
    start_ = millis();
    return true;
  }

  bool write(Bytes bytes) override { return client_.write(bytes.data, bytes.size) == bytes.size; }

  bool read(Buffer bytes) override {
    for (size_t done = 0; done < bytes.size;) {
      if (millis() - start_ > timeout_) {
        return false;
      }
      const int count = client_.read(bytes.data + done, bytes.size - done);
      if (count > 0) {
        done += static_cast<size_t>(count);
      } else if (client_.connected() == 0) {
        return false;
      } else {
        yield();
      }
    }
    return true;
  }

  void abort() override { client_.stop(); }

 private:
  Client& client_;
  IPAddress gateway_;
  uint16_t port_;
  unsigned long timeout_;
  unsigned long start_ = 0;
};

}  // namespace csprop
