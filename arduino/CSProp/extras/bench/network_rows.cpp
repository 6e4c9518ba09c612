// A cold lookup and a whole handshake, against real servers that scripts/m0/network.py starts. The
// emulator moves the bytes, so the link's own cost is not counted.
#include <ArduinoBearSSL.h>
#include <CSPropBearSSL.h>
#include <CSPropClient.h>
#include <WiFiNINA.h>

#include "../test/fields.h"
#include "peers.h"
#include "row.h"

// Fields as in test/driver.h: the time, the gateway's port, and then for DNS the anchor, or for TLS
// the origin's port and the root's name, modulus and exponent.
extern "C" {
PROGMEM uint8_t rowInputs[1024];
}

namespace {

using csprop::Bytes;
using csprop::Verification;

Lazy<csprop::Random> generator;
Lazy<csprop::SecretPrime> prime;
Lazy<WiFiClient> toGateway;
Lazy<csprop::ClientLink> link;
uint32_t now;

FieldReader connect() {
  FieldReader in(Bytes{rowInputs});
  now = in.number();
  link.make(toGateway.make(), IPAddress(127, 0, 0, 1), static_cast<uint16_t>(in.number()), ~0UL);
  return in;
}

bool drawPrime() {
  return generator.make().seed(fixedEntropy).ok() && prime.make().draw(*generator).ok();
}

Lazy<csprop::DnsValidator> validator;
uint8_t replyMemory[7 * 1024];
Bytes anchor;

csprop::DnsValidator& startValidator() {
  anchor = connect().bytes();
  validator.make(*link, replyMemory).setAnchors(&anchor, 1);
  return *validator;
}

bool startByWitness() {
  startValidator().usePrime(*prime);
  (*validator).requireProofs();
  return drawPrime();
}

template <int (*Raise)(uint8_t*, const uint8_t*, const uint8_t*, size_t)>
Verification verifyByPeer(uint8_t /*algorithm*/, Bytes key, Bytes message, Bytes signature) {
  const csprop::Key rsa(key.from(1U + key.data[0]), key.from(1).first(key.data[0]));
  uint8_t digest[32];
  csprop::Hasher(csprop::kSha256).update(message).finish(digest);
  uint8_t number[kPeerBytes];
  memcpy(number, signature.data, sizeof number);
  return Raise(number, rsa.modulus().data, rsa.exponent().data, rsa.exponent().size) == 1 &&
                 csprop::detail::Encoding::pkcs1(csprop::kSha256).encodes(rsa, number, digest)
             ? Verification::kValid
             : Verification::kInvalid;
}

bool startInFull(csprop::DnsVerifier verifier) {
  startValidator().useVerifier(verifier);
  return true;
}

bool looksUp(int byProof) {
  const csprop::DnsResult result = (*validator).lookup("www.example.com", csprop::kTypeA, now);
  return result.verdict() == csprop::DnsVerdict::kSecure && result.answerCount() == 1 &&
         result.byProof() == byProof && result.inFull() == 6 - byProof;
}

Lazy<WiFiClient> toOrigin;
Lazy<BearSSLClient> client;
Lazy<csprop::TlsProfile> profile;
csprop::Workspace<2048> workspace;
br_x509_trust_anchor root;
uint16_t originPort;

// Stock BearSSL, held to the suite that the profile gets.
template <uint16_t Suite>
void stockProfile(br_ssl_client_context* context, br_x509_minimal_context* chain,
                  const br_x509_trust_anchor* anchors, size_t count) {
  const uint16_t suite = Suite;
  br_ssl_client_init_full(context, chain, anchors, count);
  br_ssl_engine_set_suites(&context->eng, &suite, 1);
}

bool startClient(BearSSLClient::Profile chosen) {
  FieldReader in = connect();
  originPort = static_cast<uint16_t>(in.number());
  const Bytes parts[] = {in.bytes(), in.bytes(), in.bytes()};
  root = {
      {const_cast<uint8_t*>(parts[0].data), parts[0].size}, BR_X509_TA_CA, {BR_KEYTYPE_RSA, {}}};
  root.pkey.key.rsa = {const_cast<uint8_t*>(parts[1].data), parts[1].size,
                       const_cast<uint8_t*>(parts[2].data), parts[2].size};
  ArduinoBearSSL.onGetTime([]() -> unsigned long { return now; });
  client.make(toOrigin.make(), &root, 1).setProfile(chosen);
  return true;
}

bool startProfile() {
  profile.make(*link, *prime, *generator).requireProofs();
  return drawPrime() && startClient(csprop::TlsProfile::apply);
}

bool startRsaProfile() {
  const bool isStarted = startProfile();
  (*profile).useRsaKeyExchange(workspace);
  return isStarted;
}

// The profile with BearSSL's own RSA, which shows how much of the gain is not the proofs'.
bool startWithNoProofs() {
  const bool isStarted = startRsaProfile();
  (*client).setProfile([](br_ssl_client_context* context, br_x509_minimal_context* chain,
                          const br_x509_trust_anchor* anchors, size_t count) {
    csprop::TlsProfile::apply(context, chain, anchors, count);
    br_ssl_client_set_default_rsapub(context);
    br_x509_minimal_set_rsa(chain, br_rsa_pkcs1_vrfy_get_default());
  });
  return isStarted;
}

bool shakesHands() { return (*client).connect("localhost", originPort) == 1; }

}  // namespace

ROW(dnssec_wolfssl, startInFull(verifyByPeer<wolfsslRaise>), looksUp(0))
ROW(dnssec_bearssl, startInFull(verifyByPeer<bearsslRaise>), looksUp(0))
ROW(dnssec_3, startByWitness(), looksUp(6))
ROW(dnssec_65537, startByWitness(), looksUp(6))

ROW(tls_rsa_bearssl, startClient(stockProfile<BR_TLS_RSA_WITH_AES_128_GCM_SHA256>), shakesHands())
ROW(tls_rsa_no_proofs, startWithNoProofs(), shakesHands())
ROW(tls_rsa_3, startRsaProfile(), shakesHands() && (*profile).report().isPremasterPropagated)
ROW(tls_rsa_65537, startRsaProfile(), shakesHands())
ROW(tls_ecdhe_bearssl, startClient(stockProfile<BR_TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305_SHA256>),
    shakesHands())
ROW(tls_ecdhe_3, startProfile(), shakesHands())
ROW(tls_ecdhe_65537, startProfile(), shakesHands())
