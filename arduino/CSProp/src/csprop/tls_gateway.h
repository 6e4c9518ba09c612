#pragma once

#include "curve/ecdsa_check.h"
#include "link.h"
#include "witness.h"
#include "workspace.h"

namespace csprop {
namespace detail {

// The device's end of the side channel of `csprop-tls.jar gateway`, under the witness check. It
// knows nothing of any TLS library; CSPropBearSSL.h joins it to one.
//
// RAM: 16 bytes, and 1,400 of stack with idle memory.
class TlsGateway {
 public:
  TlsGateway(Link& link, const SecretPrime& prime) : link_(link), prime_(prime) {}

  // Starts a handshake. Once the gateway has failed in one, it is not asked again until the next.
  void beginHandshake() {
    hasFailed_ = false;
    hasRefusedEcdsa_ = false;
    roundTrips_ = 0;
  }

  // Leaves the gateway out of the rest of this handshake.
  void doWithout() { hasFailed_ = true; }

  // Has a v1.5 signature proven. If this returns true, the key has signed some message whose digest
  // is now in `digest`, and the caller must compare that with its own. If not, verify in full.
  bool recoverDigest(Buffer digest, const Key& key, const Hash& hash, Bytes signature);

  // Has an ECDSA signature proven. If this returns false, verify in full. A gateway that knows only
  // RSA is not asked again for an hour of `now`, which is in seconds. The check works in `idle`
  // memory if that is large enough, and otherwise on the stack.
  bool proves(const EcdsaKey& key, Bytes digest, const EcdsaSignature& signature, uint32_t now,
              Buffer idle);

  // Encrypts a v1.5-padded premaster of L bytes in place, under a checked key that the workspace
  // fits. The result is right whatever the gateway does; returns whether it did the work.
  //
  // Never call it if the device has a client certificate.
  bool encryptPremaster(uint8_t* block, const Key& key, Scratch scratch);

  uint8_t roundTrips() const { return roundTrips_; }

 private:
  bool ask(uint8_t type, Bytes before, const Key& key, Bytes head, Bytes number, size_t& replySize);
  bool askForSlopes(const EcdsaKey& key, Bytes digest, const EcdsaSignature& signature,
                    uint32_t now, size_t& replySize);
  bool readCompletion(uint8_t* result, const Key& key, const Header& expected,
                      const uint8_t* partial);
  bool fail();

  Link& link_;
  const SecretPrime& prime_;
  uint32_t lackedEcdsaAt_ = 0;
  bool lacksEcdsa_ = false;
  bool hasRefusedEcdsa_ = false;  // In this handshake.
  bool hasFailed_ = false;
  uint8_t roundTrips_ = 0;
};

}  // namespace detail
}  // namespace csprop
