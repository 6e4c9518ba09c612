#include "denial.h"

namespace csprop {
namespace detail {
namespace dns {
namespace {

// Returns the deepest ancestor of an absent name that exists.
Name encloser(const Record& absent, Name name) {
  const size_t byOwner = name.sharedLabels(absent.owner);
  const size_t byNext = name.sharedLabels(Nsec{absent.data}.next());
  return name.suffix(byOwner > byNext ? byOwner : byNext);
}

Outcome provenIf(bool holds) { return holds ? Outcome::kProven : Outcome::kUnproven; }

}  // namespace

Outcome NsecDenial::noName(Name name) {
  const Record* own = absent(name);
  return provenIf(own != nullptr && holds(absent(Wildcard(encloser(*own, name)).name())) &&
                  holds(own));
}

Outcome NsecDenial::noData(Name name, uint16_t type) {
  if (holds(withoutType(name, type))) {
    return Outcome::kProven;
  }
  const Record* own = absent(name);
  return provenIf(own != nullptr &&
                  holds(withoutType(Wildcard(encloser(*own, name)).name(), type)) && holds(own));
}

Outcome NsecDenial::noCloserMatch(Name name, size_t labels) {
  const Record* own = absent(name);
  return provenIf(own != nullptr && encloser(*own, name).labels() == labels && holds(own));
}

bool NsecDenial::findUnsignedCut(Name target, Name& cut) {
  for (const Record& record : records_) {
    if (isCandidate(record, kNsec) && target.isUnder(record.owner) && record.owner != zone_.name &&
        Nsec{record.data}.types().isUnsignedDelegation()) {
      cut = record.owner;
      return holds(&record);
    }
  }
  return false;
}

// Finds a record showing that the name exists with no such type, or with no records at all.
const Record* NsecDenial::withoutType(Name name, uint16_t type) {
  for (const Record& record : records_) {
    const Nsec nsec = {record.data};
    // A name with an NSEC has at least that, whatever its bitmap says.
    if (isCandidate(record, kNsec) &&
        (record.owner == name ? type != kNsec && nsec.types().lack(type, name)
                              : covers(record, name) && nsec.next().isUnder(name))) {
      return &record;
    }
  }
  return nullptr;
}

// Finds a record showing that neither the name nor anything below it exists.
const Record* NsecDenial::absent(Name name) {
  for (const Record& record : records_) {
    if (isCandidate(record, kNsec) && covers(record, name) &&
        !Nsec{record.data}.next().isUnder(name)) {
      return &record;
    }
  }
  return nullptr;
}

bool NsecDenial::covers(const Record& record, Name name) const {
  const Nsec nsec = {record.data};
  return record.owner.precedes(name) && nsec.next().isUnder(zone_.name) &&
         (name.precedes(nsec.next()) || nsec.next() == zone_.name) &&
         !(name.isUnder(record.owner) && nsec.types().endsAuthority());
}

}  // namespace dns
}  // namespace detail
}  // namespace csprop
