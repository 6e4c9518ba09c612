#pragma once

#include <string.h>

#include "bearssl_sha256.h"
#include "bearssl_x25519.h"
#include "client_hello.h"
#include "clock.h"
#include "curve/ecdsa.h"
#include "tls_fallback.h"
#include "tls_gateway.h"

namespace csprop {

// A BearSSL client profile for TLS 1.2, whose RSA and ECDSA go through a gateway:
//
//   TlsProfile profile(link, prime, random);
//   client.setProfile(TlsProfile::apply);
//
// BearSSL's hooks carry no context, so one profile exists and one handshake runs at a time. If the
// gateway is down, slow or sends a bad proof, this library does the work itself.
//
// RAM: 170 bytes, and 3,700 of stack with BearSSL's own. It also works in the idle part of
// BearSSL's input buffer, and takes more stack if that is under 3,600 bytes. ArduinoBearSSL's is
// large enough.
class TlsProfile : detail::Uncopyable {
 public:
  // How the last handshake was checked. ECDSA on P-521 is BearSSL's alone, and is not counted.
  struct Report {
    uint8_t byWitness;           // Signatures that held by proof.
    uint8_t inFull;              // Signatures that were verified in full, whether or not they held.
    bool isPremasterPropagated;  // The gateway finished the premaster's encryption.
  };

  // All three must outlive the profile, which takes over from any earlier one. Unless `random` is
  // seeded and the prime is drawn before apply(), a connection fails before it sends.
  TlsProfile(Link& gateway, const SecretPrime& prime, Random& random)
      : TlsProfile(gateway, prime, random, Unused()) {
    current() = this;
  }

  // No handshake may be under way. Open connections go on, and later connections through apply()
  // fail.
  ~TlsProfile() { current() = current() == this ? nullptr : current(); }

  // Offers only RSA key exchange, which is by far the cheapest and has no forward secrecy. The
  // premaster is propagated if the workspace fits the origin's key and the client has no
  // certificate. The Workspace must outlive the profile.
  void useRsaKeyExchange(detail::Scratch workspace) {
    usesRsaKeyExchange_ = true;
    scratch_ = workspace;
  }

  // Fails a handshake whose RSA signature has no good proof.
  void requireProofs() { requiresProofs_ = true; }

  // Also takes keys and key exchanges on P-521, by BearSSL's code. Any origin can then make a
  // handshake take 1.5 KB more stack, which an MKR WiFi 1010 may not have.
  void allowP521() { allowsP521_ = true; }

  // Sets the earliest time that the clock may show; the default is buildTime().
  void setFloor(uint32_t secondsSince1970) { floor_ = secondsSince1970; }

  // Both describe the last handshake that apply() could prepare.
  Report report() const { return report_; }
  uint8_t gatewayRoundTrips() const { return gateway_.roundTrips(); }

  // Takes the place of br_ssl_client_init_full, before each handshake. The caller must set the
  // time, and connect by name.
  static void apply(br_ssl_client_context* client, br_x509_minimal_context* chain,
                    const br_x509_trust_anchor* anchors, size_t anchorCount) {
    br_ssl_client_init_full(client, chain, anchors, anchorCount);
    TlsProfile* self = current();
    uint8_t seed[32];
    if (self == nullptr || !self->prime_.isDrawn() || !self->random_.fill(seed).ok()) {
      // With no hash, BearSSL's generator cannot start, whatever is injected later.
      br_ssl_client_zero(client);
      return;
    }
    self->install(client, chain);
    br_ssl_engine_inject_entropy(&client->eng, seed, sizeof seed);
    detail::wipe(seed, sizeof seed);
  }

 private:
  // It has a profile of its own, which is the current one only during its handshakes.
  friend class SecureClient;
  struct Unused {};

  TlsProfile(Link& gateway, const SecretPrime& prime, Random& random, Unused /*tag*/)
      : gateway_(gateway, prime), prime_(prime), random_(random) {}

  // BearSSL keeps pointers to these for as long as a connection is open, so they outlive a profile.
  struct Methods {
    br_x509_class chain;
    br_hash_class sha256;
    br_sslrec_out_class hello;
    br_ec_impl curves;
  };

  static Methods& methods() {
    static Methods all;
    return all;
  }

  static TlsProfile*& current() {
    static TlsProfile* profile = nullptr;
    return profile;
  }

  void install(br_ssl_client_context* client, br_x509_minimal_context* chain) {
    static const uint16_t kEphemeral[] = {BR_TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305_SHA256,
                                          BR_TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256,
                                          BR_TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384,
                                          BR_TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256,
                                          BR_TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256,
                                          BR_TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384};
    static const uint16_t kRsa[] = {BR_TLS_RSA_WITH_AES_128_GCM_SHA256,
                                    BR_TLS_RSA_WITH_AES_256_GCM_SHA384};
    br_ssl_engine_context* engine = &client->eng;
    br_ssl_engine_set_versions(engine, BR_TLS12, BR_TLS12);
    br_ssl_engine_set_suites(engine, usesRsaKeyExchange_ ? kRsa : kEphemeral,
                             (usesRsaKeyExchange_ ? sizeof kRsa : sizeof kEphemeral) / 2);
    br_ssl_engine_add_flags(engine, BR_OPT_NO_RENEGOTIATION);
    // Each hash that is left runs over the whole transcript and every certificate.
    const int unused[] = {br_md5_ID, br_sha1_ID, br_sha224_ID};
    for (const int hash : unused) {
      br_ssl_engine_set_hash(engine, hash, nullptr);
      br_x509_minimal_set_hash(chain, hash, nullptr);
    }
    br_ssl_engine_set_hash(engine, br_sha512_ID, nullptr);  // Certificates may still use it.
    methods().sha256 = br_sha256_vtable;
    methods().sha256.init = startSha256;
    methods().sha256.update = detail::updateBearSslSha256;
    methods().sha256.out = detail::finishBearSslSha256;
    methods().hello = br_sslrec_out_clear_vtable;
    methods().hello.encrypt = sealHello;
    methods().curves = detail::BearSslCurves::methods(allowsP521_);
    br_ssl_engine_set_ec(engine, &methods().curves);
    br_ssl_engine_set_hash(engine, br_sha256_ID, &methods().sha256);
    br_x509_minimal_set_hash(chain, br_sha256_ID, &methods().sha256);
    br_ssl_engine_set_rsavrfy(engine, verifyRsa);
    br_x509_minimal_set_rsa(chain, verifyRsa);
    br_ssl_client_set_rsapub(client, encrypt);
    methods().chain = br_x509_minimal_vtable;
    methods().chain.start_chain = startChain;
    methods().chain.end_chain = endChain;
    chain->vtable = &methods().chain;

    client_ = client;
    chain_ = chain;
    awaitsHello_ = true;
    report_ = Report();
    gateway_.beginHandshake();
  }

  // BearSSL lists X25519 last, and most origins take the first curve that they know. It has no hook
  // for the order. But it starts the transcript's hashes just before it writes the ClientHello, and
  // that is the moment to come between it and its record.
  static void startSha256(const br_hash_class** context) {
    br_sha256_vtable.init(context);
    TlsProfile* self = current();
    *context = &methods().sha256;  // HMAC goes on with the methods that it finds here.
    if (self != nullptr && self->awaitsHello_ &&
        self->client_->eng.out.vtable == &br_sslrec_out_clear_vtable) {
      self->client_->eng.out.vtable = &methods().hello;
    }
  }

  static unsigned char* sealHello(const br_sslrec_out_class** context, int type, unsigned version,
                                  void* message, size_t* size) {
    TlsProfile& self = *current();
    self.awaitsHello_ = false;
    *context = &br_sslrec_out_clear_vtable;
    if (detail::preferX25519({static_cast<uint8_t*>(message), *size})) {
      br_multihash_init(&self.client_->eng.mhash);
      br_multihash_update(&self.client_->eng.mhash, message, *size);
    }
    return br_sslrec_out_clear_vtable.encrypt(context, type, version, message, size);
  }

  // By now the suite is chosen. If nothing will need SHA-384, the certificates are spared it.
  static void startChain(const br_x509_class** context, const char* name) {
    TlsProfile& self = *current();
    br_ssl_client_context* client = self.client_;
    if (client->eng.session.cipher_suite == BR_TLS_RSA_WITH_AES_128_GCM_SHA256 &&
        client->client_auth_vtable == nullptr) {
      br_ssl_engine_set_hash(&client->eng, br_sha384_ID, nullptr);
    }
    // ArduinoBearSSL sets its own ECDSA after the profile has run, so ours goes in only now.
    if (br_ssl_engine_get_ecdsa(&client->eng) != verifyCurve) {
      self.verifyOtherCurve_ = br_ssl_engine_get_ecdsa(&client->eng);
    }
    br_ssl_engine_set_ecdsa(&client->eng, verifyCurve);
    br_x509_minimal_set_ecdsa(self.chain_, br_ssl_engine_get_ec(&client->eng), verifyCurve);
    br_x509_minimal_vtable.start_chain(context, name);
  }

  // On its own, BearSSL skips the name check if it is given no name.
  static unsigned endChain(const br_x509_class** context) {
    const auto* chain = reinterpret_cast<const br_x509_minimal_context*>(context);
    const uint32_t daysAt1970 = 719528;
    if (chain->days < daysAt1970 + current()->floor_ / 86400) {
      return BR_ERR_X509_TIME_UNKNOWN;
    }
    return chain->server_name == nullptr ? BR_ERR_X509_BAD_SERVER_NAME
                                         : br_x509_minimal_vtable.end_chain(context);
  }

  // What lies past the bytes that have arrived, in an input buffer that serves nothing else.
  Buffer idleMemory() const {
    const br_ssl_engine_context& engine = client_->eng;
    return engine.ibuf == engine.obuf
               ? Buffer()
               : Buffer(engine.ibuf + engine.ixb, engine.ibuf_len - engine.ixb);
  }

  static Key keyOf(const br_rsa_public_key* key) {
    return {{key->n, key->nlen}, {key->e, key->elen}};
  }

  // BearSSL gives an OID as its length and its bytes, which is how a DigestInfo holds it.
  static const Hash* hashOf(const unsigned char* oid, size_t size) {
    const Hash* const hashes[] = {&kSha256, &kSha384, &kSha512};
    for (const Hash* hash : hashes) {
      const uint8_t* known = detail::partsOf(*hash).pkcs1Prefix.data + 6;
      if (oid != nullptr && size == hash->size && oid[0] == known[0] &&
          memcmp(oid + 1, known + 1, known[0]) == 0) {
        return hash;
      }
    }
    return nullptr;
  }

  static uint32_t verifyRsa(const unsigned char* signature, size_t size, const unsigned char* oid,
                            size_t digestSize, const br_rsa_public_key* key,
                            unsigned char* digest) {
    TlsProfile& self = *current();
    const Hash* hash = hashOf(oid, digestSize);
    if (hash == nullptr) {
      return 0;
    }
    if (self.gateway_.recoverDigest({digest, digestSize}, keyOf(key), *hash, {signature, size})) {
      self.report_.byWitness++;
      return 1;
    }
    if (self.requiresProofs_) {
      return 0;
    }
    self.report_.inFull++;
    return detail::recoverDigestInFull(digest, keyOf(key), *hash, {signature, size},
                                       self.idleMemory())
               ? 1
               : 0;
  }

  static uint32_t verifyCurve(const br_ec_impl* curves, const void* hash, size_t hashSize,
                              const br_ec_public_key* publicKey, const void* der, size_t size) {
    TlsProfile& self = *current();
    if (publicKey->curve != BR_EC_secp256r1 && publicKey->curve != BR_EC_secp384r1) {
      return self.verifyOtherCurve_ == nullptr || !self.allowsP521_
                 ? 0
                 : self.verifyOtherCurve_(curves, hash, hashSize, publicKey, der, size);
    }
    // X.509 has a byte in front of a point, which makes its length odd.
    const EcdsaKey key(publicKey->curve == BR_EC_secp256r1 ? kP256 : kP384,
                       {publicKey->q, publicKey->qlen % 2 == 1 ? publicKey->qlen : 0});
    const Bytes digest(static_cast<const uint8_t*>(hash), hashSize);
    const auto signature = EcdsaSignature::fromDer({static_cast<const uint8_t*>(der), size});
    if (self.gateway_.proves(key, digest, signature,
                             self.chain_->days * 86400 + self.chain_->seconds, self.idleMemory())) {
      self.report_.byWitness++;
      return 1;
    }
    self.report_.inFull++;
    return verifyEcdsa(key, digest, signature).ok() ? 1 : 0;
  }

  static uint32_t encrypt(unsigned char* block, size_t size, const br_rsa_public_key* key) {
    TlsProfile& self = *current();
    const Key origin = keyOf(key);
    if (!origin.check().ok() || size != origin.length()) {
      return 0;
    }
    // A gateway that chose the premaster could reuse the device's CertificateVerify, and act as it.
    if (self.client_->client_auth_vtable != nullptr || !self.scratch_.fits(origin)) {
      detail::encryptPremasterInFull(block, origin, self.idleMemory());
    } else {
      self.report_.isPremasterPropagated =
          self.gateway_.encryptPremaster(block, origin, self.scratch_);
    }
    return 1;
  }

  detail::TlsGateway gateway_;
  const SecretPrime& prime_;
  Random& random_;
  detail::Scratch scratch_ = detail::Scratch::within(Buffer());
  br_ecdsa_vrfy verifyOtherCurve_ = nullptr;
  br_ssl_client_context* client_ = nullptr;
  br_x509_minimal_context* chain_ = nullptr;
  uint32_t floor_ = buildTime();
  Report report_ = {};
  bool usesRsaKeyExchange_ = false;
  bool requiresProofs_ = false;
  bool allowsP521_ = false;
  bool awaitsHello_ = false;
};

}  // namespace csprop
