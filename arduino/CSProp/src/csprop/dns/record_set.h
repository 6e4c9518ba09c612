#pragma once

#include "context.h"
#include "record.h"

namespace csprop {
namespace detail {
namespace dns {

// The records of one owner, type and section, as one zone would sign them. A proof is checked
// before anything is trusted, and its verdict used after, so both must mean exactly this set.
class RecordSet {
 public:
  RecordSet(Records records, Section section, Name owner, uint16_t type, Name signer)
      : records_(records), owner_(owner), signer_(signer), type_(type), section_(section) {}

  RecordSet(Records records, const Record& member, Name signer)
      : RecordSet(records, member.section, member.owner, member.type, signer) {}

  // Returns the set that an RRSIG claims to cover.
  static RecordSet coveredBy(Records records, const Record& rrsig);

  Records records() const { return records_; }
  Name owner() const { return owner_; }
  Name signer() const { return signer_; }

  // At a zone cut, parent and child each have an NSEC of one name. The child's lists SOA.
  bool holds(const Record& record) const;

  bool isCoveredBy(const Record& rrsig) const;

  // Tells whether any RRSIG claims that the signer signed it.
  bool isClaimed() const;

  // Each takes what an RRSIG signs (RFC 4034 section 3.1.8.1). Copying is to the spare memory.
  bool hash(Context& context, Rrsig rrsig, Hasher& hasher) const;
  bool digest(Context& context, Rrsig rrsig, const Hash& function, uint8_t* out) const;
  bool copy(Context& context, Rrsig rrsig, Bytes& out) const;

  // Hashes the owner and the records' data alone.
  bool fingerprint(Context& context, uint8_t (&out)[32]) const;

 private:
  template <typename Sink>
  bool write(Context& context, Rrsig rrsig, Sink sink) const;

  // Returns the record that follows in canonical order, or the first after null.
  const Record* after(Context& context, const Record* previous) const;

  Records records_;
  Name owner_;
  Name signer_;
  uint16_t type_;
  Section section_;
};

}  // namespace dns
}  // namespace detail
}  // namespace csprop
