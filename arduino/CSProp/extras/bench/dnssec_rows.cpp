// One lookup, from the query to the verdict. A peer's row is the same validator on that peer's
// arithmetic, and asks for no proofs.
#include "network_inputs.h"
#include "peers.h"

namespace {

using csprop::Bytes;
using csprop::Verification;

using PeerRaise = int (*)(uint8_t*, const uint8_t*, const uint8_t*, size_t);
using PeerVerify = int (*)(const uint8_t*, const uint8_t*, size_t, const uint8_t*);

Lazy<csprop::DnsValidator> validator;
uint8_t replyMemory[6 * 1024];
Bytes anchor;

csprop::DnsValidator& startValidator() {
  anchor = readInputs().bytes();
  validator.make(*link, replyMemory).setAnchors(&anchor, 1);
  return *validator;
}

bool byProof() {
  startValidator().usePrime(*prime);
  return drawPrime();
}

bool inFull(csprop::DnsVerifier verifier) {
  startValidator().useVerifier(verifier);
  (*validator).askForNoProofs();
  return true;
}

Verification verdictOf(bool holds) { return holds ? Verification::kValid : Verification::kInvalid; }

template <PeerRaise Raise>
Verification verifyRsa(uint8_t /*algorithm*/, Bytes key, Bytes message, Bytes signature) {
  const csprop::Key rsa(key.from(1U + key.data[0]), key.from(1).first(key.data[0]));
  uint8_t digest[32];
  csprop::Hasher(csprop::kSha256).update(message).finish(digest);
  uint8_t number[kPeerBytes];
  memcpy(number, signature.data, sizeof number);
  return verdictOf(Raise(number, rsa.modulus().data, rsa.exponent().data, rsa.exponent().size) ==
                       1 &&
                   csprop::detail::Encoding::pkcs1(csprop::kSha256).encodes(rsa, number, digest));
}

template <PeerRaise Raise, PeerVerify Verify>
Verification verifyEither(uint8_t algorithm, Bytes key, Bytes message, Bytes signature) {
  if (algorithm != 13) {
    return verifyRsa<Raise>(algorithm, key, message, signature);
  }
  uint8_t digest[32];
  csprop::Hasher(csprop::kSha256).update(message).finish(digest);
  return verdictOf(Verify(key.data, digest, sizeof digest, signature.data) == 1);
}

bool looksUp(const char* name, size_t answers, int proven, int unproven) {
  const csprop::DnsResult result = (*validator).lookup(name, csprop::kTypeA, now);
  return result.verdict() == csprop::DnsVerdict::kSecure && result.answerCount() == answers &&
         result.byProof() == proven && result.inFull() == unproven && result.roundTrips() == 1;
}

bool finds(int proven, int unproven) { return looksUp("www.example.com", 1, proven, unproven); }
bool denies(int proven, int unproven) { return looksUp("none.example.com", 0, proven, unproven); }

bool onWolfssl() { return inFull(verifyEither<wolfsslRaise, wolfsslVerify_p256>); }

}  // namespace

ROW(dnssec_wolfssl, inFull(verifyRsa<wolfsslRaise>), finds(0, 6))
ROW(dnssec_bearssl, inFull(verifyRsa<bearsslRaise>), finds(0, 6))
ROW(dnssec_3, byProof(), finds(6, 0))
ROW(dnssec_65537, byProof(), finds(6, 0))

ROW(dnssec_com_wolfssl, onWolfssl(), finds(0, 6))
ROW(dnssec_com_bearssl, inFull(verifyEither<bearsslRaise, bearsslVerify_p256>), finds(0, 6))
ROW(dnssec_com_no_proofs, inFull(nullptr), finds(0, 6))
ROW(dnssec_com, byProof(), finds(6, 0))

ROW(dnssec_com_warm_wolfssl, onWolfssl() && finds(0, 6), finds(0, 1))
ROW(dnssec_com_warm_no_proofs, inFull(nullptr) && finds(0, 6), finds(0, 1))
ROW(dnssec_com_warm, byProof() && finds(6, 0), finds(1, 0))

ROW(dnssec_com_nxdomain_wolfssl, onWolfssl(), denies(0, 8))
ROW(dnssec_com_nxdomain_no_proofs, inFull(nullptr), denies(0, 8))
ROW(dnssec_com_nxdomain, byProof(), denies(8, 0))
