// The part of ArduinoMqttClient that the example uses, for MQTT 3.1.1 at QoS 0. It takes as much
// RAM as the real one, and keeps a topic and a message on the heap as that does.
#pragma once

#include <Client.h>
#include <stdlib.h>

RESERVE_RAM(mqttRam, 32);
RESERVE_HEAP(mqttHeap, 64);

class MqttClient final : public Print {
 public:
  explicit MqttClient(Client& client) : client_(client) {}

  int connect(const char* host, uint16_t port) {
    // A clean session, a minute's keep-alive, and an id of the broker's choice.
    const uint8_t hello[] = {0x10, 12, 0, 4, 'M', 'Q', 'T', 'T', 4, 2, 0, 60, 0, 0};
    const uint8_t welcome[] = {0x20, 2, 0, 0};
    if (client_.connect(host, port) != 1 || client_.write(hello, sizeof hello) != sizeof hello) {
      return 0;
    }
    for (const uint8_t expected : welcome) {
      while (client_.available() == 0 && client_.connected() != 0) {
      }
      if (client_.read() != expected) {
        client_.stop();
        return 0;
      }
    }
    return 1;
  }

  uint8_t connected() { return client_.connected(); }

  void poll() {
    while (client_.available() > 0) {
      client_.read();
    }
  }

  // The topic and the message have fewer than 126 bytes together.
  void beginMessage(const char* topic) {
    packet_ = packet_ != nullptr ? packet_ : static_cast<uint8_t*>(malloc(kHeapSize));
    const uint8_t start[] = {0x30, 0, 0, static_cast<uint8_t>(strlen(topic))};
    size_ = 0;
    write(start, sizeof start);
    print(topic);
  }

  size_t write(uint8_t value) override { return write(&value, 1); }
  size_t write(const uint8_t* bytes, size_t size) override {
    memcpy(packet_ + size_, bytes, size);
    size_ += size;
    return size;
  }

  void endMessage() {
    packet_[1] = static_cast<uint8_t>(size_ - 2);
    client_.write(packet_, size_);
  }

 private:
  static constexpr size_t kHeapSize = 256 + 128;  // The payload's buffer, and its Strings.

  Client& client_;
  uint8_t* packet_ = nullptr;
  size_t size_ = 0;
};
