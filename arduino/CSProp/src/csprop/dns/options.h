// The EDNS options: CHAIN (RFC 7901), and CSProp's proofs.
#pragma once

#include "reply.h"

namespace csprop {
namespace detail {
namespace dns {

constexpr uint16_t kChainOption = 13;
constexpr uint16_t kProofOption = 65463;
constexpr uint16_t kFlagsOption = 65464;
constexpr uint8_t kProofVersion = 1;

// Reads the rest of a reply. Each proof is checked as it passes, under the key that its RRSIG
// names, and is not kept. One that holds is noted in the RRSIG; whether that key is to be trusted
// is decided later.
bool readOptions(Context& context, Input& input, const Reply& reply, bool needsChain);

}  // namespace dns
}  // namespace detail
}  // namespace csprop
