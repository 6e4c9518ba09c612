#pragma once

#include "bytes.h"

namespace csprop {
namespace detail {

// Moves X25519 to the front of the curves that a TLS ClientHello offers. Returns false, and changes
// nothing, unless the bytes are one whole such message that offers it.
bool preferX25519(Buffer hello);

}  // namespace detail
}  // namespace csprop
