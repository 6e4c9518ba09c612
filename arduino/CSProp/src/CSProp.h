// CSProp: RSA with nearly all of the work done by an untrusted gateway.
//
// Nothing uses the heap or throws. Each call documents its RAM; stack figures are for a
// Cortex-M0+ at -Os. Whatever is in csprop::detail may change in any release.
#pragma once

#include "csprop/dns/validator.h"
#include "csprop/encrypt.h"
#include "csprop/verify.h"
#include "csprop/witness.h"
