// A stand-in for ArduinoBearSSL's client. It has buffers of the same size, and makes the same calls
// to BearSSL in the same order around the profile, guessable entropy included.
#pragma once

#include <BearSSLTrustAnchors.h>
#include <Client.h>

RESERVE_RAM(bearSslRam, 2400);
RESERVE_HEAP(bearSslHeap, 564);

struct ArduinoBearSSLClass {
  void onGetTime(unsigned long (*source)()) { getTime = source; }

  unsigned long (*getTime)();
};

extern ArduinoBearSSLClass ArduinoBearSSL;

class BearSSLClient {
 public:
  using Profile = void (*)(br_ssl_client_context*, br_x509_minimal_context*,
                           const br_x509_trust_anchor*, size_t);

  explicit BearSSLClient(Client& client) : BearSSLClient(client, TAs, TAs_NUM) {}
  BearSSLClient(Client& client, const br_x509_trust_anchor* anchors, int anchorCount)
      : client_(client), anchors_(anchors), anchorCount_(static_cast<size_t>(anchorCount)) {}

  void setProfile(Profile profile) { profile_ = profile; }

  // Stands for setKey, with a P-256 key that is already decoded.
  void setDecodedKey(const br_x509_certificate* certificate, const br_ec_private_key* key) {
    certificate_ = certificate;
    key_ = key;
  }

  // A null host is what connecting by address gives.
  int connect(const char* host, uint16_t port);

  void print(const char* text);
  int read();
  int errorCode() const { return br_ssl_engine_last_error(&context_.eng); }
  void stop() { client_.stop(); }

  // These are for tests. The last is what an origin's HelloRequests would make BearSSL do.
  void useSmallBuffer(bool isSmall) { inputSize_ = isSmall ? 1024 : sizeof input_; }
  uint32_t curve() const { return context_.eng.ecdhe_curve; }
  template <typename Bytes>
  void hashAsHandshake(Bytes bytes) {
    br_multihash_update(&context_.eng.mhash, bytes.data, bytes.size);
  }

 private:
  Client& client_;
  const br_x509_trust_anchor* anchors_;
  size_t anchorCount_;
  Profile profile_ = br_ssl_client_init_full;
  const br_x509_certificate* certificate_ = nullptr;
  const br_ec_private_key* key_ = nullptr;
  br_ssl_client_context context_;
  br_x509_minimal_context chain_;
  br_sslio_context io_;
  size_t inputSize_ = sizeof input_;
  uint8_t input_[8005];
  uint8_t output_[597];
};
