// Messages that need no round trip. They can be replayed, and the receiver's key opens all past
// ones.
//
// A sealed message is longer than its message by its scheme's overhead, and each call writes
// exactly that much more or less than it is given. `out` may overlap the message. After a refusal
// it holds nothing of an opened message. ECIES draws from any table that the pairing has, and
// signcryption only from one for the pairing's peer.
//
// RAM for each: 2.7 KB of stack, or 2.3 KB to seal with a table for the receiver. It is wiped
// afterwards.
#pragma once

#include "draw.h"

namespace csprop {

constexpr size_t kSigncryptionOverhead = 68;
constexpr size_t kEciesOverhead = 53;

// Scheme V: encrypts to the pairing's peer, and shows that the message is from this node. This
// node's key opens its past messages too.
CSPROP_MUST_USE AqStatus signcrypt(Buffer out, const AqPairing& pairing, Bytes message,
                                   const AqFreshness& freshness);

// Gives the message only if the pairing's peer sealed exactly it to this node.
CSPROP_MUST_USE AqStatus openSigncrypted(Buffer out, const AqPairing& pairing, Bytes sealed);

// Schemes III and IV: encrypts to the pairing's peer, and says nothing of the sender. Both sides
// give the same context, which is not sent. For `csprop.jar aq open --anonymous` it is empty.
CSPROP_MUST_USE AqStatus sealEcies(Buffer out, const AqPairing& pairing, Bytes context,
                                   Bytes message, const AqFreshness& freshness);

// The same for a sender with no key. It needs entropy, and returns kNoKey for an AqCounter.
CSPROP_MUST_USE AqStatus sealEcies(Buffer out, const AqPeer& receiver, Bytes context, Bytes message,
                                   const AqFreshness& freshness);

// Gives the message only if it is whole and for this key. Anyone can have sealed it.
CSPROP_MUST_USE AqStatus openEcies(Buffer out, const AqKey& receiver, Bytes context, Bytes sealed);

}  // namespace csprop
