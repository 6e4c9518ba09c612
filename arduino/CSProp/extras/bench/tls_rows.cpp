// A whole handshake with OpenSSL.
#include <ArduinoBearSSL.h>
#include <CSPropBearSSL.h>

#include "../test/root_fields.h"
#include "network_inputs.h"

namespace {

using csprop::Bytes;

class AbsentGateway final : public csprop::Link {
 public:
  bool begin() override { return false; }
  bool write(Bytes /*bytes*/) override { return false; }
  bool read(csprop::Buffer /*bytes*/) override { return false; }
  void abort() override {}
};

Lazy<AbsentGateway> absent;
Lazy<HostClient> toOrigin;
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
  FieldReader in = readInputs();
  originPort = static_cast<uint16_t>(in.number());
  root = readRoot(in);
  ArduinoBearSSL.onGetTime([]() -> unsigned long { return now; });
  client.make(toOrigin.make(), &root, 1).setProfile(chosen);
  return true;
}

bool startProfile(csprop::Link& gateway) {
  profile.make(gateway, *prime, *generator);
  return drawPrime() && startClient(csprop::TlsProfile::apply);
}

bool startRsaProfile(csprop::Link& gateway) {
  const bool isStarted = startProfile(gateway);
  (*profile).useRsaKeyExchange(workspace);
  return isStarted;
}

bool shakesHands() { return (*client).connect("localhost", originPort) == 1; }

bool shakesHands(int proven, int unproven) {
  return shakesHands() && (*profile).report().byWitness == proven &&
         (*profile).report().inFull == unproven;
}

}  // namespace

ROW(tls_rsa_bearssl, startClient(stockProfile<BR_TLS_RSA_WITH_AES_128_GCM_SHA256>), shakesHands())
ROW(tls_rsa_no_proofs, startRsaProfile(absent.make()), shakesHands(0, 1))
ROW(tls_rsa_3, startRsaProfile(*link),
    shakesHands(1, 0) && (*profile).report().isPremasterPropagated)
ROW(tls_rsa_65537, startRsaProfile(*link), shakesHands(1, 0))

ROW(tls_ecdhe_bearssl, startClient(stockProfile<BR_TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305_SHA256>),
    shakesHands())
ROW(tls_ecdhe_no_proofs, startProfile(absent.make()), shakesHands(0, 2))
ROW(tls_ecdhe_3, startProfile(*link), shakesHands(2, 0))
ROW(tls_ecdhe_65537, startProfile(*link), shakesHands(2, 0))

ROW(tls_ecdsa_bearssl, startClient(stockProfile<BR_TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256>),
    shakesHands())
ROW(tls_ecdsa_no_proofs, startProfile(absent.make()), shakesHands(0, 3))
ROW(tls_ecdsa, startProfile(*link), shakesHands(3, 0))
