// Optional: CSProp for BearSSL. Include <ArduinoBearSSL.h> or <bearssl.h> first.
#pragma once

#ifndef BR_BEARSSL_H__
#error "include <ArduinoBearSSL.h> before <CSPropBearSSL.h>"
#endif

#include "CSProp.h"
#include "csprop/bearssl_dns.h"
#include "csprop/bearssl_tls.h"
