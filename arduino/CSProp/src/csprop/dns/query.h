#pragma once

#include "reply.h"

namespace csprop {
namespace detail {
namespace dns {

// Sends a query for the chain below a trust point, with proofs. `isKnown` tells whether the trust
// point's keys are remembered.
bool sendQuery(Context& context, Link& link, const Question& question, Name trustPoint,
               bool isKnown);

}  // namespace dns
}  // namespace detail
}  // namespace csprop
