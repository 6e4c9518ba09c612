#include <BearSSLTrustAnchors.h>
#include <HostClient.h>

extern "C" {
PROGMEM uint8_t rootBytes[1024];
const br_x509_trust_anchor TAs[1] = {{{rootBytes, 0}, BR_X509_TA_CA, {BR_KEYTYPE_RSA, {}}}};
}

// scripts/m0/sockets.py answers this call, if it is running, by changing the first argument.
__attribute__((naked)) int hostCall(HostCall /*call*/, int /*handle*/, const void* /*bytes*/,
                                    size_t /*size*/) {
  __asm__("bx lr");
}
