#pragma once

namespace csprop {

// Sets a function for long calls to run as they work or wait, such as one that feeds a watchdog.
// It runs at least every 50 ms on a Cortex-M0+ at 48 MHz, and often thousands of times a second, so
// it must be quick and take little stack. It must not call this library. Null removes it.
//
// It cannot run while the sketch's own code does: a Client's connect, a DnsVerifier, or BearSSL's
// key exchange with an origin that has no X25519.
void onProgress(void (*callback)());

namespace detail {

void reportProgress();

}  // namespace detail
}  // namespace csprop
