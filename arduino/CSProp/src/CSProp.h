// CSProp: RSA and ECDSA with nearly all of the work done by an untrusted gateway.
//
// Nothing uses the heap or throws. Each call documents its RAM; stack figures are for a
// Cortex-M0+ at -Os. L is the length of a key's modulus in bytes. No object may be used by two
// tasks at once, or by a task and an interrupt.
//
// Include only this header and those beside it. Whatever is in csprop::detail, the csprop_*
// kernels and the CSPROP_* macros may change in any release.
#pragma once

#include "csprop/curve/ecdsa.h"
#include "csprop/curve/ecdsa_check.h"
#include "csprop/curve/ed25519.h"
#include "csprop/curve/x25519.h"
#include "csprop/dns/validator.h"
#include "csprop/encrypt.h"
#include "csprop/progress.h"
#include "csprop/verify.h"
#include "csprop/witness.h"
