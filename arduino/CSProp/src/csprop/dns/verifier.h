// How a sketch gives the DNSSEC validator its own code for an algorithm, such as Ed448.
#pragma once

#include "../bytes.h"

namespace csprop {

enum class Verification : uint8_t {
  kValid,        // The key signed the message. The validator takes this on trust.
  kInvalid,      // It did not, or the key or the signature is malformed.
  kUnsupported,  // The algorithm is not this verifier's.
};

// Verifies a signature that has no good proof. The algorithm is DNSSEC's number for it, the key is
// the public key field of a DNSKEY record, and the message is what the RRSIG signs, unhashed. What
// it does not support is left to this library.
//
// All three come from the gateway, so check their sizes. They last only until the call returns.
using DnsVerifier = Verification (*)(uint8_t algorithm, Bytes key, Bytes message, Bytes signature);

}  // namespace csprop
