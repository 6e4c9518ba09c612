#pragma once

#include <Arduino.h>
#include <Client.h>
#include <string.h>

#include "progress.h"

namespace csprop {
namespace detail {

// One TLS connection of BearSSL's over an Arduino Client, in memory that it needs only while it is
// open. The chain's validator lies at the end, and becomes room for records after the handshake.
class TlsSession : Uncopyable {
 public:
  // The most that is read at once, which leaves the rest of the input's room idle in a handshake.
  static constexpr size_t kReadSize = 512;
  static constexpr size_t kOutputSize = 512 + 85;
  static constexpr size_t kFixedSize = sizeof(br_ssl_client_context) + kOutputSize +
                                       sizeof(br_x509_minimal_context) + 2 * alignof(uint64_t);

  // The memory has kFixedSize bytes, and room for a record.
  TlsSession(Client& transport, Buffer memory) : transport_(transport), memory_(memory) {}

  // For a profile to fill in, before the handshake.
  br_ssl_client_context* client() const {
    return reinterpret_cast<br_ssl_client_context*>(aligned(memory_.data + alignof(uint64_t)));
  }
  br_x509_minimal_context* chain() const {
    return reinterpret_cast<br_x509_minimal_context*>(
        aligned(memory_.data + memory_.size - sizeof(br_x509_minimal_context)));
  }

  // Opens the session over the transport, which is connected. After a failure, call close().
  bool shakeHands(const char* name, uint32_t now) {
    uint8_t* output = reinterpret_cast<uint8_t*>(client() + 1);
    uint8_t* input = output + kOutputSize;
    const auto inputSize = static_cast<size_t>(reinterpret_cast<uint8_t*>(chain()) - input);
    br_ssl_engine_set_buffers_bidi(engine(), input, inputSize, output, kOutputSize);
    const uint32_t daysAt1970 = 719528;
    br_x509_minimal_set_time(chain(), daysAt1970 + now / 86400, now % 86400);
    // A second chain would be validated in memory that has become the input's.
    br_ssl_engine_add_flags(engine(), BR_OPT_NO_RENEGOTIATION);
    isOpen_ = true;
    canSend_ = true;
    if (br_ssl_client_reset(client(), withoutFinalDot(name, input), 0) != 1 ||
        !runUntil(BR_SSL_SENDAPP, millis())) {
      return false;
    }
    engine()->x509ctx = nullptr;
    engine()->ibuf_len = static_cast<size_t>(memory_.data + memory_.size - input);
    return true;
  }

  // Sends all of the bytes, or gives up sending for good. A record that has arrived can still be
  // read.
  bool write(Bytes bytes) {
    canSend_ = isAlive();
    while (bytes.size > 0 && runUntil(BR_SSL_SENDAPP, millis())) {
      size_t size = 0;
      uint8_t* room = br_ssl_engine_sendapp_buf(engine(), &size);
      size = smaller(size, bytes.size);
      memcpy(room, bytes.data, size);
      br_ssl_engine_sendapp_ack(engine(), size);
      br_ssl_engine_flush(engine(), 0);
      bytes = bytes.from(size);
    }
    if (bytes.size == 0 && runUntil(BR_SSL_SENDAPP, millis())) {
      return true;
    }
    arrived();
    return false;
  }

  // Returns the bytes that have arrived and are not yet consumed. It does not wait for more.
  Bytes arrived() {
    // An origin could send empty records for ever.
    for (int steps = 0; steps < 64 && isOpen_ && !isIn(BR_SSL_RECVAPP) && step(); steps++) {
    }
    // A radio may give a failed socket's number to its next connection, so it is not read again.
    if (isOpen_ && !canSend_) {
      transport_.stop();
    }
    size_t size = 0;
    const uint8_t* data = isOpen_ ? br_ssl_engine_recvapp_buf(engine(), &size) : nullptr;
    return {data, size};
  }

  // Takes at least one of those that have arrived.
  void consume(size_t size) { br_ssl_engine_recvapp_ack(engine(), size); }

  // An engine that takes no more input has closed, or has been stopped by a message out of turn.
  bool isAlive() const {
    return isOpen_ && canSend_ && isIn(BR_SSL_SENDREC | BR_SSL_RECVREC | BR_SSL_RECVAPP) &&
           transport_.connected() != 0;
  }

  // Tells the origin if it can, and wipes the keys.
  void close() {
    if (isOpen_) {
      error_ = error();
      if (isAlive()) {
        br_ssl_engine_close(engine());
        while (canSend_ && isIn(BR_SSL_SENDREC) && step()) {
        }
      }
      isOpen_ = false;
    }
    transport_.stop();
    wipe(memory_.data, memory_.size);
  }

  // BearSSL's code for why this session or the last one failed, or 0. An end that the origin has
  // not announced is BR_ERR_IO, since anyone on the path could have cut it short.
  int error() const {
    if (!isOpen_) {
      return error_;
    }
    const bool isCut = !isIn(BR_SSL_CLOSED) && engine()->shutdown_recv == 0 && !isAlive();
    return isCut ? BR_ERR_IO : br_ssl_engine_last_error(engine());
  }
  void clearError() { error_ = 0; }

  void setTimeLimit(unsigned long milliseconds) { timeLimit_ = milliseconds; }

 private:
  static uint8_t* aligned(uint8_t* pointer) {
    return pointer - reinterpret_cast<uintptr_t>(pointer) % alignof(uint64_t);
  }

  // A certificate's names have none. BearSSL copies the name before it uses the room.
  static const char* withoutFinalDot(const char* name, uint8_t* room) {
    const size_t size = strlen(name);
    if (size < 2 || size > kReadSize || name[size - 1] != '.') {
      return name;
    }
    char* copy = static_cast<char*>(memcpy(room, name, size + 1));
    copy[size - 1] = '\0';
    return copy;
  }

  br_ssl_engine_context* engine() const { return &client()->eng; }

  bool isIn(unsigned state) const { return (br_ssl_engine_current_state(engine()) & state) != 0; }

  // Moves some bytes of a record, one way or the other. Returns false if it could not.
  bool step() {
    reportProgress();
    size_t size = 0;
    if (canSend_ && isIn(BR_SSL_SENDREC)) {
      const uint8_t* record = br_ssl_engine_sendrec_buf(engine(), &size);
      size = transport_.write(record, size);
      canSend_ = size > 0;
      if (canSend_) {
        br_ssl_engine_sendrec_ack(engine(), size);
      }
      return true;
    }
    if (!isIn(BR_SSL_RECVREC) || transport_.available() <= 0) {
      return false;
    }
    uint8_t* room = br_ssl_engine_recvrec_buf(engine(), &size);
    const int count = transport_.read(room, smaller(size, kReadSize));
    if (count > 0) {
      br_ssl_engine_recvrec_ack(engine(), static_cast<size_t>(count));
    }
    return count > 0;
  }

  // Returns true once the engine is in this state and has nothing to send. A failure is final.
  bool runUntil(unsigned state, unsigned long start) {
    while (isOpen_ && canSend_ && (!isIn(state) || isIn(BR_SSL_SENDREC))) {
      if (millis() - start > timeLimit_ || (!step() && !isAlive())) {
        canSend_ = false;
      }
      yield();
    }
    return isOpen_ && canSend_;
  }

  Client& transport_;
  Buffer memory_;
  unsigned long timeLimit_ = 30000;
  int error_ = 0;
  bool isOpen_ = false;
  bool canSend_ = false;
};

}  // namespace detail
}  // namespace csprop
