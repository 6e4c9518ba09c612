// Optional: a Client that validates a name with DNSSEC, and opens TLS to it. Include
// <ArduinoBearSSL.h> or <bearssl.h> first.
#pragma once

#include "CSPropBearSSL.h"
#include "CSPropClient.h"
#include "csprop/dns/addresses.h"
#include "csprop/tls_session.h"

namespace csprop {

// The least memory of a SecureClient, which holds TLS records of about 7,200 bytes. The client asks
// for records of 512. If the origin ignores that and errorCode() is BR_ERR_TOO_LARGE, give it up to
// 9.5 KB more.
constexpr size_t kSecureClientMemory =
    detail::TlsSession::kFixedSize + 5 + detail::TlsSession::kReadSize + detail::kFallbackSize + 8;

// Any Arduino library that takes a Client works on this one:
//
//   csprop::SecureClient client(toOrigin, toGateway, gatewayAddress, memory);
//   client.begin(entropy, getTime, roots, rootCount);
//   client.connect("broker.example.com", 8883);
//
// connect() validates the name's addresses, dials them, and checks the certificate against the
// name. The radio's own DNS is never used. It draws the secret prime again every hour, and holds a
// connection to the gateway only during connect().
//
// RAM: 2,900 bytes, its memory, and 4,000 bytes of stack.
class SecureClient final : public Client {
 public:
  // The gateway runs `csprop-resolver.jar serve` and `csprop-tls.jar gateway`. The lookup, the
  // handshake and the connection take turns in the room, which the sketch must leave alone. It and
  // both Clients must outlive this one, and serve nothing else.
  template <size_t Size>
  SecureClient(Client& originSocket, Client& gatewaySocket, const IPAddress& gatewayAddress,
               uint8_t (&room)[Size], uint16_t dnsPort = 53, uint16_t tlsPort = 4433)
      : transport_(originSocket),
        dnsLink_(gatewaySocket, gatewayAddress, dnsPort),
        tlsLink_(gatewaySocket, gatewayAddress, tlsPort),
        validator_(dnsLink_, room),
        profile_(tlsLink_, prime_, random_, TlsProfile::Unused()),
        session_(originSocket, room) {
    static_assert(Size >= kSecureClientMemory, "a SecureClient needs kSecureClientMemory bytes");
    validator_.usePrime(prime_);
  }

  // Takes a true random generator, a clock in seconds since 1970, and the roots that certificates
  // must lead to, which are not copied. Until it has had good entropy, nothing connects.
  CSPROP_MUST_USE Status begin(EntropySource entropy, unsigned long (*clock)(),
                               const br_x509_trust_anchor* roots, size_t rootCount) {
    entropy_ = entropy;
    clock_ = clock;
    roots_ = roots;
    rootCount_ = rootCount;
    return drawPrime();
  }

  // Refuses a name that is provably unsigned. By default it is dialled, since TLS checks the name.
  void requireDnssec() {
    takesInsecure_ = false;
    addresses_.forget();
  }

  // These are as for DnsValidator and TlsProfile.
  void setAnchors(const Bytes* anchors, size_t count) {
    validator_.setAnchors(anchors, count);
    addresses_.forget();
  }
  void setFloor(uint32_t secondsSince1970) {
    validator_.setFloor(secondsSince1970);
    profile_.setFloor(secondsSince1970);
  }
  void requireProofs() {
    validator_.requireProofs();
    profile_.requireProofs();
  }

  // For its report and its other options.
  TlsProfile& profile() { return profile_; }

  // Runs a function after the profile and before each handshake, as to set a client certificate.
  void beforeHandshake(void (*adjust)(br_ssl_client_context*)) { adjust_ = adjust; }

  // Limits a handshake, and the sending of each record. The default is 30 seconds.
  void setTimeLimit(unsigned long milliseconds) { session_.setTimeLimit(milliseconds); }

  // Why the last connect() failed, or "connected".
  const char* message() const { return message_; }

  // BearSSL's code for why TLS failed, such as BR_ERR_X509_NOT_TRUSTED, or 0. It is BR_ERR_IO if
  // the connection ended and the origin had not said so. So a reply that states no length is whole
  // only if this is 0 at its end.
  int errorCode() const { return session_.error(); }

  // The rest is as Client describes. read() and available() never wait, and see one record at a
  // time. After a failed write, it counts as connected until stop(), or the last record is read.
  int connect(const char* name, uint16_t port) override {
    const char* failure = prepare(name);
    if (failure == nullptr) {
      failure = addresses_.resolve(validator_, name, now(), takesInsecure_);
      dnsLink_.abort();
    }
    return conclude(failure == nullptr ? dialAny(name, port) : failure);
  }

  // An address alone is refused, since no certificate could be checked against it.
  int connect(IPAddress address, uint16_t port) override { return connect(address, port, nullptr); }

  // Dials an address that the sketch knows, and checks the certificate against the name.
  int connect(const IPAddress& address, uint16_t port, const char* name) {
    const char* failure = prepare(name);
    if (failure == nullptr) {
      failure = dial(address, port) ? shakeHands(name) : noAnswer();
    }
    return conclude(failure);
  }

  using Print::write;
  size_t write(uint8_t value) override { return write(&value, 1); }
  size_t write(const uint8_t* bytes, size_t size) override {
    return session_.write({bytes, size}) ? size : 0;
  }

  int available() override { return static_cast<int>(session_.arrived().size); }

  int peek() override {
    const Bytes arrived = session_.arrived();
    return arrived.size > 0 ? arrived.data[0] : -1;
  }

  int read() override {
    uint8_t value = 0;
    return read(&value, 1) == 1 ? value : -1;
  }

  int read(uint8_t* bytes, size_t size) override {
    const Bytes arrived = session_.arrived();
    size = detail::smaller(size, arrived.size);
    if (size > 0) {
      memcpy(bytes, arrived.data, size);
      session_.consume(size);
    }
    return arrived.size > 0 ? static_cast<int>(size) : -1;
  }

  void flush() override { transport_.flush(); }
  void stop() override { session_.close(); }
  uint8_t connected() override { return available() > 0 || session_.isAlive() ? 1 : 0; }
  explicit operator bool() override { return connected() != 0; }

 private:
  static constexpr unsigned long kPrimeLifetime = 60UL * 60 * 1000;

  static const char* noAnswer() { return "the origin does not take the connection"; }

  uint32_t now() const { return static_cast<uint32_t>(clock_()); }

  Status drawPrime() {
    drawnAt_ = millis();
    const Status status = random_.seed(entropy_);
    return status.ok() ? prime_.draw(random_) : status;
  }

  // This, dialAny and shakeHands return null, or the cause of a failure.
  const char* prepare(const char* name) {
    session_.close();
    session_.clearError();
    if (clock_ == nullptr) {
      return "begin() has not been given a clock";
    }
    if (name == nullptr || name[0] == '\0') {
      return "connect by name, which the certificate is checked against";
    }
    const bool isFresh = random_.isSeeded() && millis() - drawnAt_ < kPrimeLifetime;
    const Status status = isFresh ? Status::kOk : drawPrime();
    return status.ok() ? nullptr : status.message();
  }

  // An address that has passed to another host fails in TLS, so any failure calls for a lookup.
  const char* dialAny(const char* name, uint16_t port) {
    const char* failure = noAnswer();
    for (size_t i = 0; i < addresses_.count(); i++) {
      if (dial(IPAddress(addresses_[i]), port)) {
        failure = shakeHands(name);
        break;
      }
    }
    if (failure != nullptr) {
      addresses_.expire();
    }
    return failure;
  }

  // The gateway is dialled first. If it is off, the wait is then neither the origin's nor the
  // limit's.
  bool dial(const IPAddress& address, uint16_t port) {
    hasGateway_ = tlsLink_.begin();
    detail::reportProgress();
    return transport_.connect(address, port) == 1;
  }

  const char* shakeHands(const char* name) {
    TlsProfile* const other = TlsProfile::current();
    TlsProfile::current() = &profile_;
    TlsProfile::apply(session_.client(), session_.chain(), roots_, rootCount_);
    if (!hasGateway_) {
      profile_.gateway_.doWithout();
    }
    if (adjust_ != nullptr) {
      adjust_(session_.client());
    }
    const bool isOpen = session_.shakeHands(name, now());
    TlsProfile::current() = other;
    return isOpen ? nullptr : causeOf(session_.error());
  }

  static const char* causeOf(int error) {
    switch (error) {
      case BR_ERR_OK:
      case BR_ERR_IO:
        return "the origin hung up, or did not finish the handshake in time";
      case BR_ERR_X509_NOT_TRUSTED:
        return "the certificate does not lead to a trusted root, or lacks a proof that is required";
      case BR_ERR_X509_BAD_SERVER_NAME:
        return "the certificate is for another name";
      case BR_ERR_X509_EXPIRED:
      case BR_ERR_X509_TIME_UNKNOWN:
        return "a certificate is out of date, or the clock is wrong";
      case BR_ERR_BAD_SIGNATURE:
      case BR_ERR_X509_BAD_SIGNATURE:
        return "a signature does not hold, or lacks a proof that is required";
      default:
        return "the handshake failed; errorCode() gives BearSSL's reason";
    }
  }

  int conclude(const char* failure) {
    tlsLink_.abort();
    message_ = failure == nullptr ? "connected" : failure;
    if (failure != nullptr) {
      session_.close();
    }
    return failure == nullptr ? 1 : 0;
  }

  Client& transport_;
  ClientLink dnsLink_;
  ClientLink tlsLink_;
  Random random_;
  SecretPrime prime_;
  DnsValidator validator_;
  TlsProfile profile_;
  detail::TlsSession session_;
  detail::dns::Addresses addresses_;
  EntropySource entropy_ = nullptr;
  unsigned long (*clock_)() = nullptr;
  void (*adjust_)(br_ssl_client_context*) = nullptr;
  const br_x509_trust_anchor* roots_ = nullptr;
  size_t rootCount_ = 0;
  unsigned long drawnAt_ = 0;
  const char* message_ = "connect() has not been called";
  bool takesInsecure_ = true;
  bool hasGateway_ = false;  // For this handshake.
};

}  // namespace csprop
