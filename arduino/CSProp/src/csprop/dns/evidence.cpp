#include "evidence.h"

namespace csprop {
namespace detail {
namespace dns {
namespace {

// At a zone cut, parent and child each have an NSEC of one name. The child's lists SOA.
bool areOfOneSet(const Record& a, const Record& b) {
  return a.type == b.type && a.owner == b.owner &&
         (a.type != kNsec || Nsec{a.data}.types().has(kSoa) == Nsec{b.data}.types().has(kSoa));
}

bool bearsOn(const Question& question, const Record& record) {
  return record.type == question.type
             ? record.owner == question.name
             : question.type == kDs && (record.type == kNsec || record.type == kNsec3);
}

// Moves the records that pass a test to the front of another list, as of the authority section.
template <typename Test>
void move(Records& from, Records& to, Test test) {
  for (Record** place = &from.first; *place != nullptr;) {
    Record& record = **place;
    if (test(record)) {
      *place = record.next;
      record.section = Section::kAuthority;
      record.next = to.first;
      to.first = &record;
    } else {
      place = &record.next;
    }
  }
}

}  // namespace

bool Evidence::findMissing(const Walker& walker, Name target, Question& out) {
  const Zone* reached = walker.deepestAbove(target);
  if (reached != nullptr && !reached->isSigned()) {
    return false;
  }
  // Keys that are remembered need only be seen again, and the root's need no DS.
  const size_t below = reached == nullptr ? 0 : reached->name.labels() + 1;
  for (size_t labels = target.labels() + 1; labels-- > below;) {
    const Name zone = target.suffix(labels);
    if ((labels == 0 || cache_.find(zone, now_) != nullptr) && lacks(zone, kDnskey, out)) {
      return true;
    }
  }
  for (size_t labels = below; reached != nullptr && labels <= target.labels(); labels++) {
    const Name zone = target.suffix(labels);
    if (reply_.records().find(zone, kDs) != nullptr) {
      return lacks(zone, kDnskey, out);
    }
    if (lacks(zone, kDs, out)) {
      return true;
    }
  }
  return false;
}

// An RRSIG remembers that it has held, so a set that is here must never gain a member.
void Evidence::add(const Question& question, Records fetched) {
  Records links = {};
  move(fetched, links,
       [&](const Record& record) { return bearsOn(question, record) && !hasSetOf(record); });
  move(fetched, links, [&](const Record& record) {
    return record.type == kRrsig &&
           links.find(record.owner, Rrsig{record.data}.typeCovered()) != nullptr;
  });
  reply_.append(links);
}

bool Evidence::lacks(Name name, uint16_t type, Question& out) {
  if (reply_.records().find(name, type) != nullptr) {
    return false;
  }
  for (size_t i = 0; i < askedCount_; i++) {
    if (asked_[i].type == type && asked_[i].name == name) {
      return false;
    }
  }
  if (askedCount_ == kMaxQuestions) {
    return false;
  }
  out = asked_[askedCount_++] = {name, type, 0};
  return true;
}

bool Evidence::hasSetOf(const Record& member) const {
  for (const Record& record : reply_.records()) {
    if (areOfOneSet(record, member)) {
      return true;
    }
  }
  return false;
}

}  // namespace dns
}  // namespace detail
}  // namespace csprop
