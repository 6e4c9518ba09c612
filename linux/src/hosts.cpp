#include "hosts.h"

#include <stdio.h>
#include <string.h>

namespace csprop {
namespace os {
namespace {

namespace dns = detail::dns;

const uint8_t kLocalhost[] = "\11localhost";

bool isHostCharacter(uint8_t c) {
  return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || c == '-' || c == '_';
}

// Programs put a host's name into logs and commands, so one with other characters is left out.
void addName(Host& host, dns::Name name) {
  if (host.nameCount == Host::kMaxNames || name == dns::Name() ||
      name.firstLabel().data[0] == '-') {
    return;
  }
  char* out = host.names[host.nameCount];
  for (size_t labels = name.labels(); labels > 0; labels--) {
    const Bytes label = name.suffix(labels).firstLabel();
    for (size_t i = 0; i < label.size; i++) {
      if (!isHostCharacter(label.data[i])) {
        return;
      }
      *out++ = static_cast<char>(label.data[i]);
    }
    *out++ = labels > 1 ? '.' : '\0';
  }
  host.nameCount++;
}

void lowerTtl(Host& host, const Resolver::Validator& validator, const DnsResult& result) {
  host.ttl = dns::shorter(host.ttl, result.ttl());
  for (size_t i = 0; i < validator.aliasCount(); i++) {
    host.ttl = dns::shorter(host.ttl, validator.alias(i).ttl);
  }
}

void addAddresses(Host& host, const Resolver::Validator& validator, const DnsResult& result,
                  int family) {
  const size_t before = host.addressCount;
  for (size_t i = 0; i < detail::smaller(result.answerCount(), Host::kMaxAddresses); i++) {
    const Bytes data = result.answer(i);
    if (data.size == addressSize(family)) {
      Host::Address& address = host.addresses[host.addressCount++];
      address = {family, {}};
      memcpy(address.bytes, data.data, data.size);
    }
  }
  if (host.addressCount > before) {
    lowerTtl(host, validator, result);
  }
  if (host.addressCount > before && before == 0) {
    addName(host, validator.finalName());
    for (size_t i = 0; i < validator.aliasCount(); i++) {
      if (validator.alias(i).type == dns::kCname) {
        addName(host, dns::Name(validator.alias(i).owner));
      }
    }
  }
}

// One name's lookups, in the order of the search.
class Search {
 public:
  Search(Resolver& resolver, int family, Host& host)
      : resolver_(resolver), family_(family), host_(host) {}

  // Tells whether the search is over. Only a name that does not exist lets it go on, since the
  // gateway often writes the search list too, and could steer the lookup to a domain of its own.
  bool endsAt(dns::Name name) {
    const DnsResult result = ask(name, family_ == AF_INET6 ? AF_INET6 : AF_INET);
    const bool isAlias = resolver_.validator().aliasCount() > 0;
    bool hasFailed = result.fault() != DnsFault::kNone;
    if (!hasFailed && result.isNameError()) {
      return isAlias;
    }
    if (!hasFailed && family_ == AF_UNSPEC) {
      // Some servers fail when asked for AAAA, which takes nothing from addresses that have held.
      const DnsVerdict verdict = ask(name, AF_INET6).verdict();
      hasFailed = verdict == DnsVerdict::kBogus ||
                  (verdict == DnsVerdict::kError && host_.addressCount == 0);
    }
    const bool isFound = host_.addressCount > 0 && host_.nameCount > 0;
    finding = isFound ? Finding::kFound : Finding::kNoData;
    finding = hasFailed ? Finding::kFailed : finding;
    return true;
  }

  Finding finding = Finding::kNoName;

 private:
  DnsResult ask(dns::Name name, int family) {
    const DnsResult result = resolver_.lookup(name, family == AF_INET ? kTypeA : kTypeAaaa);
    addAddresses(host_, resolver_.validator(), result, family);
    return result;
  }

  Resolver& resolver_;
  const int family_;
  Host& host_;
};

}  // namespace

Finding findByName(Resolver& resolver, const char* name, int family, Host& out) {
  uint8_t wire[dns::kMaxName];
  if (!parseName(wire, name)) {
    return Finding::kNoName;
  }
  const dns::Name written(wire);
  const bool isAbsolute = name[strlen(name) - 1] == '.';
  const bool isFirst =
      strchr(name, '.') != nullptr || dns::compare(written.wire(), Bytes(kLocalhost)) == 0;
  Search search(resolver, family, out);
  // A name that the device denies itself, like x.onion, must not leave it with a domain behind it.
  if (isFirst && (search.endsAt(written) || isAbsolute || resolver.roundTrips() == 0)) {
    return search.finding;
  }
  const size_t kept = written.wire().size - 1;
  for (Bytes rest = resolver.config.search.bytes(); rest.size > 0;) {
    const Bytes domain = dns::Name(rest.data).wire();
    rest = rest.from(domain.size);
    uint8_t joined[dns::kMaxName];
    if (kept + domain.size <= sizeof joined) {
      memcpy(joined, wire, kept);
      memcpy(joined + kept, domain.data, domain.size);
      if (search.endsAt(dns::Name(joined))) {
        return search.finding;
      }
    }
  }
  if (!isFirst) {
    search.endsAt(written);
  }
  return search.finding;
}

Finding findByAddress(Resolver& resolver, const Host::Address& address, Host& out) {
  const uint8_t kMapped[12] = {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xff, 0xff};
  const bool isMapped =
      address.family == AF_INET6 && memcmp(address.bytes, kMapped, sizeof kMapped) == 0;
  const bool isIpv4 = address.family == AF_INET || isMapped;
  char text[80];
  char* end = text;
  for (size_t i = addressSize(address.family); i-- > (isMapped ? sizeof kMapped : 0);) {
    const unsigned byte = address.bytes[i];
    end +=
        isIpv4 ? snprintf(end, 5, "%u.", byte) : snprintf(end, 5, "%x.%x.", byte % 16, byte / 16);
  }
  stpcpy(end, isIpv4 ? "in-addr.arpa" : "ip6.arpa");
  uint8_t wire[dns::kMaxName];
  dns::Name::parse(wire, text);

  const DnsResult result = resolver.lookup(dns::Name(wire), dns::kPtr);
  if (result.fault() != DnsFault::kNone) {
    return Finding::kFailed;
  }
  for (size_t i = 0; i < result.answerCount(); i++) {
    if (dns::Name::measure(result.answer(i)) == result.answer(i).size) {
      addName(out, dns::Name(result.answer(i).data));
    }
  }
  out.addresses[out.addressCount++] = address;
  lowerTtl(out, resolver.validator(), result);
  return out.nameCount > 0 ? Finding::kFound : Finding::kNoName;
}

}  // namespace os
}  // namespace csprop
