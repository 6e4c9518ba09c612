// What the rows with a network share. Their servers are real, and scripts/m0/network.py starts
// them.
#pragma once

#include <CSPropClient.h>
#include <HostClient.h>

#include "../test/fields.h"
#include "row.h"

// Fields as in test/driver.h: the time, the gateway's port, and then for DNS the anchor, or for TLS
// the origin's port and the root's name, modulus and exponent.
extern "C" uint8_t rowInputs[1024];

extern uint32_t now;
extern Lazy<csprop::Random> generator;
extern Lazy<csprop::SecretPrime> prime;
extern Lazy<csprop::ClientLink> link;

// Sets the time and the link, and returns the rest of the inputs.
FieldReader readInputs();

bool drawPrime();
