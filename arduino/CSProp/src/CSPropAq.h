// AQ and BPV: self-certified keys on P-256, with sealing and key exchange that need no gateway. It
// speaks the formats of docs/aq.md, so the Java code opens what it seals.
//
// No branch or address depends on a key, a table, a nonce or a message's content. Firmware that
// holds a header from `csprop.jar aq header` is itself a secret key.
#pragma once

#include "csprop/aq/exchange.h"
#include "csprop/aq/sealing.h"
#include "csprop/progress.h"
