#include "validator.h"

#include "lookup.h"
#include "options.h"
#include "query.h"

namespace csprop {
namespace {

namespace dns = detail::dns;

// IANA's root anchors: KSK-2017 and KSK-2024.
const uint8_t kRoot20326[] = {0x4f, 0x66, 0x08, 0x02, 0xe0, 0x6d, 0x44, 0xb8, 0x0b,
                              0x8f, 0x1d, 0x39, 0xa9, 0x5c, 0x0b, 0x0d, 0x7c, 0x65,
                              0xd0, 0x84, 0x58, 0xe8, 0x80, 0x40, 0x9b, 0xbc, 0x68,
                              0x34, 0x57, 0x10, 0x42, 0x37, 0xc7, 0xf8, 0xec, 0x8d};
const uint8_t kRoot38696[] = {0x97, 0x28, 0x08, 0x02, 0x68, 0x3d, 0x2d, 0x0a, 0xcb,
                              0x8c, 0x9b, 0x71, 0x2a, 0x19, 0x48, 0xb2, 0x7f, 0x74,
                              0x12, 0x19, 0x29, 0x8d, 0x0a, 0x45, 0x0d, 0x61, 0x2c,
                              0x48, 0x3a, 0xf4, 0x44, 0xa4, 0xc0, 0xfb, 0x2b, 0x16};
const Bytes kRootAnchors[] = {Bytes(kRoot20326), Bytes(kRoot38696)};

bool isBuiltIn(Bytes anchor) {
  return anchor.size > 0 &&
         (dns::compare(anchor, kRootAnchors[0]) == 0 || dns::compare(anchor, kRootAnchors[1]) == 0);
}

// Nothing signs an RRSIG, nor a meta type like ANY.
bool canBeValidated(uint16_t type) {
  return type != 0 && type != dns::kOpt && type != dns::kRrsig && (type < 128 || type > 255);
}

// Returns the deepest zone at or above a name whose keys are remembered, or else the root.
dns::Name trustPointFor(dns::Name name, const dns::KeyCache& cache, uint32_t now) {
  size_t labels = dns::isLanName(name) ? 0 : name.labels();
  while (labels > 0 && cache.find(name.suffix(labels), now) == nullptr) {
    labels--;
  }
  return name.suffix(labels);
}

}  // namespace

DnsValidator::DnsValidator(Link& gateway, Buffer memory)
    : link_(gateway),
      memory_(memory),
      settings_{nullptr, nullptr, kRootAnchors, 2, dns::Proofs::kWanted, false, false} {}

void DnsValidator::setAnchors(const Bytes* anchors, size_t count) {
  settings_.anchors = anchors;
  settings_.anchorCount = count;
  settings_.hasPrivateRoot = true;
  for (size_t i = 0; i < count; i++) {
    settings_.hasPrivateRoot = settings_.hasPrivateRoot && !isBuiltIn(anchors[i]);
    settings_.anchorCount = anchors[i].size > dns::Ds::kFixedSize ? settings_.anchorCount : 0;
  }
  cache_.clear();
}

void DnsValidator::trustSha1() {
  settings_.trustsSha1 = true;
  cache_.clear();
}

DnsResult DnsValidator::lookup(const char* name, uint16_t type, uint32_t now) {
  DnsResult result;
  uint8_t wire[dns::kMaxName];
  if (!dns::Name::parse(wire, name) || !canBeValidated(type)) {
    result.fault_ = DnsFault::kBadQuestion;
    return result;
  }
  const dns::Name asked(wire);
  dns::OwnAnswer own = {};
  if (dns::answerOnBoard(asked, type, settings_, own)) {
    result.fault_ = DnsFault::kNone;
    result.ownAnswer_ = own.data;
    result.isSecure_ = true;
    result.isNameError_ = own.isNameError;
    result.ttl_ = own.data.size > 0 ? dns::OwnAnswer::kTtl : 0;
    return result;
  }
  if (now < floor_) {
    result.fault_ = DnsFault::kBadClock;
    return result;
  }
  const dns::Name trustPoint = trustPointFor(dns::homeOf(asked, type), cache_, now);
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
