// The checks that need no secret, and so no entropy. Each returns ok only if the key signed the
// message of this digest. The caller makes the digest, with the scheme's hash. The signature or
// proof is whole, and may be hostile. No check falls back to another.
//
// RAM for each: the Workspace, and 750 bytes of stack, or 1,500 with PSS.
#pragma once

#include "scheme.h"
#include "workspace.h"

namespace csprop {

// Ordinary RSA: verifies the origin's own signature, of exactly L bytes, with no help.
CSPROP_MUST_USE Status verifySignature(const Key& key, const Scheme& scheme, Bytes digest,
                                       Bytes signature, detail::Scratch workspace);

// The paper's check: raises the proof's base to e_low, and reads no quotients.
CSPROP_MUST_USE Status verifyPaper(const Key& key, const Scheme& scheme, Bytes digest, Bytes proof,
                                   detail::Scratch workspace);

// Checks the proof's quotients exactly, which is faster. Without them it is the paper's check.
CSPROP_MUST_USE Status verifyNoSecret(const Key& key, const Scheme& scheme, Bytes digest,
                                      Bytes proof, detail::Scratch workspace);

}  // namespace csprop
