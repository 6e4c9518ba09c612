// Stands for ArduinoBearSSL's built-in roots. It has room for one of RSA, which
// scripts/m0/sketch.py writes.
#pragma once

#include <bearssl.h>

extern "C" const br_x509_trust_anchor TAs[1];

#define TAs_NUM 1
