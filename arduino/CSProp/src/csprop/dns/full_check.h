#pragma once

#include "record_set.h"

namespace csprop {
namespace detail {
namespace dns {

// Verifies an RRSIG of a set with no proof: by the sketch's verifier if that takes the algorithm,
// and otherwise by this library.
Verification checkInFull(Context& context, const RecordSet& set, Rrsig rrsig, Dnskey key);

}  // namespace dns
}  // namespace detail
}  // namespace csprop
