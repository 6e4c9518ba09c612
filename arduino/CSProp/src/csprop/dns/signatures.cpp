#include "signatures.h"

#include "full_check.h"

namespace csprop {
namespace detail {
namespace dns {
namespace {

// RRSIG times are 32-bit serial numbers (RFC 4034 section 3.1.5).
constexpr uint32_t kHalfRange = 0x80000000;

class SetVerifier {
 public:
  SetVerifier(Context& context, const RecordSet& set, const Zone& zone, Keys keys,
              Weakness tolerated)
      : context_(context),
        set_(set),
        zoneKeys_(set.records(), *zone.keys, zone.name),
        keys_(keys),
        tolerated_(tolerated) {}

  // Returns an RRSIG that holds, or fails the lookup. Those with a proof are tried first.
  const Record* find() {
    const bool isConsistent = agreesOnLabels();
    for (int pass = 0; isConsistent && pass < 2; pass++) {
      for (Record& rrsig : set_.records()) {
        if (set_.isCoveredBy(rrsig) && context_.spend(Work::kStep) && isInOrder({rrsig.data}) &&
            (pass == 0 ? rrsig.signedBy != nullptr && mayUse(*rrsig.signedBy, {rrsig.data})
                       : holdsInFull(rrsig))) {
          return &rrsig;
        }
      }
    }
    context_.fail(fault_);
    return nullptr;
  }

 private:
  // Otherwise the choice of RRSIG, which follows the proofs, would decide whether it is a
  // wildcard's.
  bool agreesOnLabels() {
    const Record* last = nullptr;
    for (const Record& rrsig : set_.records()) {
      if (set_.isCoveredBy(rrsig)) {
        if (last != nullptr && Rrsig{last->data}.labels() != Rrsig{rrsig.data}.labels()) {
          return note(DnsFault::kInconsistent);
        }
        last = &rrsig;
      }
    }
    return true;
  }

  bool isInOrder(Rrsig rrsig) {
    const Name owner = set_.owner();
    // An RRSIG does not count a leading asterisk.
    if (!owner.isUnder(set_.signer()) || rrsig.labels() < set_.signer().labels() ||
        rrsig.labels() + (owner.isWildcard() ? 1 : 0) > owner.labels()) {
      return false;
    }
    if (context_.now - rrsig.inception() >= kHalfRange ||
        rrsig.expiry() - context_.now >= kHalfRange) {
      return note(DnsFault::kOutsideValidity);
    }
    return true;
  }

  bool mayUse(const Record& key, Rrsig rrsig) const {
    return key.number == rrsig.keyTag() && zoneKeys_.holds(key) && Dnskey{key.data}.maySign() &&
           Dnskey{key.data}.algorithm() == rrsig.algorithm() &&
           (keys_ == Keys::kAll ? isWithin(weaknessOf({key.data}, context_.settings), tolerated_)
                                : key.isEntryKey);
  }

  bool holdsInFull(Record& rrsig) {
    const Rrsig fields = {rrsig.data};
    for (const Record& key : set_.records()) {
      if (!mayUse(key, fields)) {
        continue;
      }
      // A gateway proves nothing for a short key.
      if (context_.settings.proofs == Proofs::kRequired && rsaHash(fields.algorithm()) != nullptr &&
          !Dnskey{key.data}.isShort()) {
        return note(DnsFault::kUnproven);
      }
      const Verification outcome = checkInFull(context_, set_, fields, {key.data});
      if (outcome == Verification::kValid) {
        rrsig.signedBy = &key;
        context_.inFull++;
        return true;
      }
      if (outcome == Verification::kUnsupported) {
        note(DnsFault::kUnsupported);
      } else {
        context_.spend(Work::kFailedCheck);
      }
    }
    return false;
  }

  // Keeps the most telling reason, in case no other RRSIG holds.
  bool note(DnsFault fault) {
    fault_ = fault > fault_ ? fault : fault_;
    return false;
  }

  Context& context_;
  const RecordSet& set_;
  const RecordSet zoneKeys_;
  const Keys keys_;
  const Weakness tolerated_;
  DnsFault fault_ = DnsFault::kBadSignature;
};

}  // namespace

Weakness weaknessOf(Dnskey key, const Settings& settings) {
  return static_cast<Weakness>((isSha1(key.algorithm()) && !settings.trustsSha1 ? kSha1Key : 0) |
                               (key.isShort() ? kShortKey : 0));
}

bool verify(Context& context, Records records, const Record& member, const Zone& zone, Keys keys,
            Signed& out) {
  const RecordSet set(records, member, zone.name);
  if (!zone.isSigned() || !set.holds(member)) {
    return context.fail(DnsFault::kBadSignature);
  }
  const bool isKeySet = member.type == kDnskey || member.type == kCds || member.type == kCdnskey;
  const Weakness tolerated = isKeySet ? zone.standing.ofKeySets : zone.standing.ofData;
  const Record* found = SetVerifier(context, set, zone, keys, tolerated).find();
  if (found == nullptr) {
    return false;
  }
  const Rrsig rrsig = {found->data};
  out.ttl = shorter(shorter(found->ttl, rrsig.originalTtl()), rrsig.expiry() - context.now);
  for (const Record& record : records) {
    out.ttl = set.holds(record) ? shorter(out.ttl, record.ttl) : out.ttl;
  }
  out.labels = rrsig.labels();
  out.isExpanded = out.labels + (member.owner.isWildcard() ? 1 : 0) < member.owner.labels();
  return true;
}

bool verifyExact(Context& context, Records records, const Record& member, const Zone& zone,
                 uint32_t& ttl, Keys keys) {
  Signed found = {};
  if (!verify(context, records, member, zone, keys, found)) {
    return false;
  }
  ttl = shorter(ttl, found.ttl);
  return !found.isExpanded || context.fail(DnsFault::kBadSignature);
}

}  // namespace dns
}  // namespace detail
}  // namespace csprop
