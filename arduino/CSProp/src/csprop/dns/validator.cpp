#include "validator.h"

#include "lookup.h"
#include "options.h"
#include "query.h"

namespace csprop {

namespace dns = detail::dns;

DnsValidator::DnsValidator(Link& gateway, Buffer memory) : link_(gateway), memory_(memory) {}

void DnsValidator::setAnchors(const Bytes* anchors, size_t count) {
  settings_.setAnchors(anchors, count);
  cache_.clear();
}

void DnsValidator::trustSha1() {
  settings_.trustsSha1 = true;
  cache_.clear();
}

DnsResult DnsValidator::lookup(const char* name, uint16_t type, uint32_t now) {
  DnsResult result;
  uint8_t wire[dns::kMaxName];
  if (!dns::Name::parse(wire, name) || !dns::canBeValidated(type)) {
    result.fault_ = DnsFault::kBadQuestion;
    return result;
  }
  const dns::Name asked(wire);
  if (dns::Lookup::runOnBoard(asked, type, settings_, result)) {
    return result;
  }
  if (now < floor_) {
    result.fault_ = DnsFault::kBadClock;
    return result;
  }
  const dns::Name trustPoint = cache_.trustPointFor(dns::homeOf(asked, type), now);
  if (!ask({asked, type, ++queries_}, trustPoint, trustPoint, now, result)) {
    ask({asked, type, ++queries_}, dns::Name(), trustPoint, now, result);
  }
  return result;
}

bool DnsValidator::ask(const dns::Question& question, dns::Name trustPoint, dns::Name remembered,
                       uint32_t now, DnsResult& result) {
  dns::Context context(settings_, memory_, now);
  dns::Input input(context, link_);
  dns::Reply reply(context, input);
  result.roundTrips_++;
  const bool isRead = sendQuery(context, link_, question, trustPoint) && reply.read(question);
  dns::Walker walker(context, isRead ? reply.records() : dns::Records(), cache_);
  // The keys have changed, or an alias leads to some that did not come. No proof is checked yet.
  if (isRead && trustPoint != dns::Name() &&
      !(walker.has(trustPoint) && walker.reachesSignersAbove(trustPoint))) {
    link_.abort();
    return false;
  }
  const bool needsChain = !dns::isLanName(dns::homeOf(question.name, question.type));
  if (isRead && readOptions(context, input, reply, needsChain)) {
    dns::Lookup(context, reply, walker).run(question, result);
    result.fault_ = context.fault();
  } else {
    link_.abort();
    result.fault_ = context.hasFailed() ? context.fault() : DnsFault::kMalformed;
  }
  if (result.fault_ == DnsFault::kNone) {
    if (remembered != trustPoint && !walker.has(remembered)) {
      cache_.forget(remembered);
    }
    walker.save();
  }
  result.byProof_ = context.byProof;
  result.inFull_ = context.inFull;
  return true;
}

}  // namespace csprop
