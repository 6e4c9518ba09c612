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

  // Sets how long a gateway that takes no connection is left alone, since a radio's connect can
  // block for seconds. The default is a minute, and with 0 every exchange tries again.
  void setPause(unsigned long milliseconds) { pause_ = milliseconds; }

  // The rest is as Link describes.
  bool begin() override {
    // Bytes that nobody asked for mean that the connection is out of step.
    if (client_.connected() == 0 || client_.available() > 0) {
      if (isDown_ && millis() - start_ < pause_) {
        return false;
      }
      client_.stop();
      detail::reportProgress();
      isDown_ = client_.connect(gateway_, port_) != 1;
    } else {
      isDown_ = false;
    }
    start_ = millis();
    return !isDown_;
  }

  bool write(Bytes bytes) override { return client_.write(bytes.data, bytes.size) == bytes.size; }

  bool read(Buffer bytes) override {
    for (size_t done = 0; done < bytes.size;) {
      if (millis() - start_ > timeout_) {
        return false;
      }
      detail::reportProgress();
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
  unsigned long pause_ = 60000;
  unsigned long start_ = 0;  // Of the exchange, or of the pause.
  bool isDown_ = false;
};

}  // namespace csprop
