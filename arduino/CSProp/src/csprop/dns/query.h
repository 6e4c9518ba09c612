#pragma once

#include "reply.h"

namespace csprop {
namespace detail {
namespace dns {

// Sends a query for the chain below a trust point, with proofs. That is the root, or a known zone.
bool sendQuery(Context& context, Link& link, const Question& question, Name trustPoint);

}  // namespace dns
}  // namespace detail
}  // namespace csprop
