#pragma once

#include "resolver.h"

namespace csprop {
namespace os {

// Writes the resolver's last lookup to standard output, as the Java `lookup` does: for people, or
// as one line of JSON.
void report(const Resolver& resolver, const detail::dns::Question& question,
            const DnsResult& result, bool isJson);

}  // namespace os
}  // namespace csprop
