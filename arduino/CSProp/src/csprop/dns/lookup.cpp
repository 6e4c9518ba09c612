#include "lookup.h"

#include <string.h>

namespace csprop {
namespace detail {
namespace dns {

bool Lookup::runOnBoard(Name name, uint16_t type, const Settings& settings, DnsResult& result) {
  OwnAnswer own = {};
  if (!answerOnBoard(name, type, settings, own)) {
    return false;
  }
  result.fault_ = DnsFault::kNone;
  result.ownAnswer_ = own.data;
  result.isSecure_ = true;
  result.isNameError_ = own.isNameError;
  result.ttl_ = own.data.size > 0 ? OwnAnswer::kTtl : 0;
  return true;
}

void Lookup::run(const Question& question, DnsResult& result) {
  if (!resolve(question.name, question.type) || context_.hasFailed()) {
    context_.fail(DnsFault::kBadSignature);
    return;
  }
  result.records_ = records_.first;
  result.ownAnswer_ = ownAnswer_;
  result.isSecure_ = isSecure_;
  result.isNameError_ = isNameError_;
  result.ttl_ = result.answerCount() > 0 ? ttl_ : 0;
}

bool Lookup::resolve(Name name, uint16_t type) {
  for (size_t aliases = 0; aliases <= kMaxAliases; aliases++) {
    const Record* dname = findDname(name);
    const Record* wanted = findAnswer(name, type);
    const Record* cname = findAnswer(name, kCname);
    if (dname != nullptr) {
      if (!followDname(*dname, name)) {
        return false;
      }
    } else if (wanted != nullptr) {
      // After a CNAME that was asked for, some servers give the rcode of its target.
      return accept(*wanted) &&
             (!reply_.isNameError() || cname != nullptr || context_.fail(DnsFault::kInconsistent));
    } else if (cname != nullptr && type != kNsec) {
      // The child may not speak for its own DS, not even by an alias.
      if (!followAlias(*cname, homeOf(name, type))) {
        return false;
      }
      name = Name(cname->data.data);
      report(*cname, name);
    } else {
      // An NSEC may sit beside a CNAME, so the CNAME does not show that there is none.
      const bool isReached = cname == nullptr && (aliases == 0 || hasSoaAbove(name));
      return isReached ? judgeAbsent(name, type) : context_.fail(DnsFault::kIncomplete);
    }
    if (type == kCname) {
      return acceptSynthesized(cname);
    }
    if (endsOnBoard(name, type)) {
      return true;
    }
  }
  return context_.fail(DnsFault::kTooMuchWork);
}

bool Lookup::endsOnBoard(Name name, uint16_t type) {
  OwnAnswer own = {};
  if (!answerOnBoard(name, type, context_.settings, own)) {
    return false;
  }
  ownAnswer_ = own.data;
  isNameError_ = own.isNameError;
  ttl_ = shorter(ttl_, OwnAnswer::kTtl);
  return true;
}

// A CNAME from a DNAME is never signed. It has just been checked against the DNAME.
bool Lookup::acceptSynthesized(const Record* cname) {
  for (Record& record : records_) {
    record.isAnswer = &record == cname;
  }
  return cname != nullptr || context_.fail(DnsFault::kIncomplete);
}

// At a zone cut, the parent's NSEC is no answer for the child.
const Record* Lookup::findAnswer(Name name, uint16_t type) const {
  const Record* found = records_.find(Section::kAnswer, name, type);
  return found != nullptr && type == kNsec && Nsec{found->data}.types().isDelegation() ? nullptr
                                                                                       : found;
}

// Returns the highest DNAME strictly above the name.
const Record* Lookup::findDname(Name name) const {
  const Record* highest = nullptr;
  for (const Record& record : records_) {
    if (record.type == kDname && record.section == Section::kAnswer && name.isUnder(record.owner) &&
        record.owner.labels() < (highest == nullptr ? name : highest->owner).labels()) {
      highest = &record;
    }
  }
  return highest;
}

bool Lookup::followDname(const Record& dname, Name& name) {
  const size_t kept = name.wire().size - dname.owner.wire().size;
  if (kept + dname.data.size > kMaxName) {
    return context_.fail(DnsFault::kMalformed);
  }
  uint8_t* target =
      followAlias(dname, dname.owner) ? context_.takeBack(kept + dname.data.size) : nullptr;
  if (target == nullptr) {
    return false;
  }
  memcpy(target, name.wire().data, kept);
  memcpy(target + kept, dname.data.data, dname.data.size);
  const RecordSet offered(records_, Section::kAnswer, name, kCname, name);
  name = Name(target);
  for (const Record& record : records_) {
    if (offered.holds(record) && Name(record.data.data) != name) {
      return context_.fail(DnsFault::kInconsistent);
    }
  }
  report(dname, name);
  return true;
}

bool Lookup::followAlias(const Record& alias, Name home) {
  Zone zone = {};
  if (!judgePresent(alias, home, zone)) {
    return false;
  }
  const RecordSet set(records_, alias, zone.name);
  for (const Record& record : records_) {
    if (set.holds(record) && compare(record.data, alias.data) != 0) {
      return context_.fail(DnsFault::kMalformed);
    }
  }
  return true;
}

// The hooks keep each alias's TTL, so the next step's starts afresh.
void Lookup::report(const Record& alias, Name target) {
  if (context_.settings.hooks != nullptr && !context_.hasFailed()) {
    context_.settings.hooks->follows(alias, target, ttl_, isSecure_);
    ttl_ = kMaxTtl;
  }
}

bool Lookup::accept(const Record& member) {
  Zone zone = {};
  if (!judgePresent(member, homeOf(member.owner, member.type), zone)) {
    return false;
  }
  const RecordSet set(records_, member, zone.name);
  for (Record& record : records_) {
    record.isAnswer = set.holds(record);
    for (const Record* earlier = records_.first; record.isAnswer && earlier != &record;
         earlier = earlier->next) {
      record.isAnswer = !earlier->isAnswer || compare(earlier->data, record.data) != 0;
    }
    ttl_ = record.isAnswer ? shorter(ttl_, record.ttl) : ttl_;
  }
  return true;
}

bool Lookup::judgePresent(const Record& member, Name home, Zone& zone) {
  // The walk aims at the deepest signer that may speak here, or with none, at the name itself.
  Name target = home;
  for (size_t labels = home.labels() + 1; labels-- > 0 && context_.spend(Work::kStep);) {
    if (RecordSet(records_, member, home.suffix(labels)).isClaimed()) {
      target = home.suffix(labels);
      break;
    }
  }
  if (isUnchecked(home, context_.settings)) {
    zone = {home, nullptr, 0, {}};
  } else if (!walker_.walk(target, zone)) {
    return false;
  }
  if (!zone.isSigned()) {
    isSecure_ = false;
    ttl_ = shorter(ttl_, member.ttl);
    return true;
  }
  if (zone.name != target && !RecordSet(records_, member, zone.name).isClaimed()) {
    return context_.fail(target == home ? DnsFault::kBadSignature : DnsFault::kBrokenChain);
  }
  Signed found = {};
  if (!verify(context_, records_, member, zone, Keys::kAll, found)) {
    return false;
  }
  isSecure_ = isSecure_ && zone.standing.isSecure;
  ttl_ = shorter(ttl_, found.ttl);
  return !found.isExpanded || judgeExpansion(member, zone, found.labels);
}

// RFC 6672 rules out a DNAME from a wildcard.
bool Lookup::judgeExpansion(const Record& member, const Zone& zone, size_t labels) {
  const Denials denials(context_, records_, zone);
  for (Denial* denial : denials) {
    const Outcome outcome =
        member.type == kDname ? Outcome::kUnproven : denial->noCloserMatch(member.owner, labels);
    if (outcome != Outcome::kUnproven) {
      isSecure_ = isSecure_ && outcome == Outcome::kProven;
      ttl_ = shorter(ttl_, denial->ttl());
      return true;
    }
  }
  return context_.fail(DnsFault::kNoDenial);
}

bool Lookup::judgeAbsent(Name name, uint16_t type) {
  const Name home = homeOf(name, type);
  const bool isLocal = isUnchecked(home, context_.settings);
  Zone zone = {};
  for (size_t labels = home.labels() + 1;
       !isLocal && labels-- > 0 && context_.spend(Work::kStep);) {
    if (!claimsDenial(home.suffix(labels))) {
      continue;
    }
    if (!walker_.walk(home.suffix(labels), zone) || !zone.isSigned()) {
      break;
    }
    labels = zone.name.labels();
    // A denial holds without the zone's SOA, but an SOA says that the denial is this zone's.
    const Record* soa = records_.find(Section::kAuthority, zone.name, kSoa);
    const bool isDenied = denies(zone, name, type);
    if (soa != nullptr && !verifyExact(context_, records_, *soa, zone, ttl_)) {
      return false;
    }
    Zone child = {};
    if (isDenied || (soa != nullptr && !walker_.findUnsignedChild(zone, home, child))) {
      return isDenied || context_.fail(DnsFault::kNoDenial);
    }
  }
  if (reply_.isReferral()) {
    return context_.fail(DnsFault::kIncomplete);
  }
  isSecure_ = false;
  isNameError_ = reply_.isNameError();
  return isLocal ||
         (walker_.walk(home, zone) && (!zone.isSigned() || context_.fail(DnsFault::kNoDenial)));
}

bool Lookup::denies(const Zone& zone, Name name, uint16_t type) {
  const Denials denials(context_, records_, zone);
  for (Denial* denial : denials) {
    Outcome outcome = reply_.isNameError() ? denial->noName(name) : Outcome::kUnproven;
    isNameError_ = reply_.isNameError();
    if (outcome == Outcome::kUnproven) {
      // Some servers say NXDOMAIN for a name that exists with no records. The proof decides.
      outcome = denial->noData(name, type);
      isNameError_ = isNameError_ && outcome != Outcome::kProven;
    }
    if (outcome != Outcome::kUnproven) {
      isSecure_ = isSecure_ && zone.standing.isSecure && outcome == Outcome::kProven;
      return true;
    }
  }
  return false;
}

bool Lookup::claimsDenial(Name signer) const {
  for (const Record& record : records_) {
    const uint16_t covered = record.type == kRrsig ? Rrsig{record.data}.typeCovered() : 0;
    if ((covered == kNsec || covered == kNsec3 || covered == kSoa) &&
        Rrsig{record.data}.signer() == signer) {
      return true;
    }
  }
  return false;
}

bool Lookup::hasSoaAbove(Name name) const {
  for (const Record& record : records_) {
    if (record.type == kSoa && record.section == Section::kAuthority &&
        name.isUnder(record.owner)) {
      return true;
    }
  }
  return false;
}

}  // namespace dns
}  // namespace detail
}  // namespace csprop
