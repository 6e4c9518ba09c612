#pragma once

#include "reply.h"
#include "special_names.h"
#include "walker.h"

namespace csprop {
namespace detail {
namespace dns {

// Returns the name whose zone holds an answer: for DS, the parent's.
inline Name homeOf(Name name, uint16_t type) {
  return type == kDs && name.labels() > 0 ? name.suffix(name.labels() - 1) : name;
}

// Nothing signs an RRSIG, nor a meta type like ANY.
inline bool canBeValidated(uint16_t type) {
  return type != 0 && type != kOpt && type != kRrsig && (type < 128 || type > 255);
}

// Judges one reply. It follows the aliases from the question and rules on every step, even after an
// insecure one. The rest of the reply is ignored.
//
// Only zones at or above a name may speak for it. Otherwise a gateway could name some unsigned zone
// as the signer of a forgery, and have it pass as insecure.
class Lookup {
 public:
  static constexpr size_t kMaxAliases = 16;

  Lookup(Context& context, const Reply& reply, Walker& walker)
      : context_(context), reply_(reply), records_(reply.records()), walker_(walker) {}

  // Tells whether a name must not leave the device, and if so fills in its answer.
  static bool runOnBoard(Name name, uint16_t type, const Settings& settings, DnsResult& result);

  // Fills in the answer, unless the lookup fails.
  void run(const Question& question, DnsResult& result);

 private:
  // RFC 8767's cap, since nothing vouches for an unsigned TTL.
  static constexpr uint32_t kMaxTtl = 604800;

  bool resolve(Name name, uint16_t type);
  bool endsOnBoard(Name name, uint16_t type);
  const Record* findAnswer(Name name, uint16_t type) const;
  const Record* findDname(Name name) const;
  bool followDname(const Record& dname, Name& name);
  bool followAlias(const Record& alias, Name home);
  void report(const Record& alias, Name target);
  bool accept(const Record& member);
  bool acceptSynthesized(const Record* cname);
  bool judgePresent(const Record& member, Name home, Zone& zone);
  bool judgeExpansion(const Record& member, const Zone& zone, size_t labels);
  bool judgeAbsent(Name name, uint16_t type);
  bool denies(const Zone& zone, Name name, uint16_t type);
  bool claimsDenial(Name signer) const;
  bool hasSoaAbove(Name name) const;

  Context& context_;
  const Reply& reply_;
  const Records records_;
  Walker& walker_;
  Bytes ownAnswer_;
  bool isSecure_ = true;
  bool isNameError_ = false;
  uint32_t ttl_ = kMaxTtl;
};

}  // namespace dns
}  // namespace detail
}  // namespace csprop
