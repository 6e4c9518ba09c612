#pragma once

#include "../clock.h"
#include "evidence.h"

namespace csprop {
namespace detail {
namespace dns {

// DnsValidator's counterpart for a device with memory to spare. It judges by the same code, but
// asks for whatever a reply lacks, so an ordinary resolver will do as its gateway. It also takes
// negative anchors, keeps the aliases that it has followed, and allows a lookup more work.
class FetchingValidator final : private Hooks, Uncopyable {
 public:
  // Enough for the largest reply, with the links of a long chain.
  static constexpr uint32_t kMemory = 256UL * 1024;

  struct Alias {
    uint16_t type;  // CNAME or DNAME.
    uint32_t ttl;
    uint8_t owner[kMaxName];
    uint8_t target[kMaxName];
  };

  // The memory must outlive the validator.
  explicit FetchingValidator(Buffer memory) : memory_(memory) { settings_.hooks = this; }

  // These are as DnsValidator's. No anchors at all stands for the built-in ones.
  void usePrime(const SecretPrime& prime) { settings_.prime = &prime; }
  void setAnchors(const Bytes* anchors, size_t count);
  void setFloor(uint32_t secondsSince1970) { floor_ = secondsSince1970; }

  void askForProofs(bool isWanted) { wanted_ = isWanted ? Proofs::kWanted : Proofs::kUnwanted; }

  // Takes well-formed names, one after another, and does not copy them. None is the root.
  void setNegativeAnchors(Bytes names) { negativeAnchors_ = names; }

  // Blocks, and ends the life of the last result's answers and aliases. The name is in lower case.
  // The result's TTL is that of its answers alone.
  DnsResult lookup(Link& gateway, Name name, uint16_t type, uint32_t now);

  // The steps from the name to the answers, in order. A DNAME comes with the CNAME that it implies.
  // There are none unless the lookup was secure or insecure.
  size_t aliasCount() const { return followed_.records; }
  const Alias& alias(size_t index) const { return aliases_[index]; }

  // The name that they lead to, which owns the answers.
  Name finalName() const {
    return followed_.records == 0 ? Name(asked_) : Name(alias(followed_.records - 1).target);
  }

 private:
  // How far the aliases have been followed.
  struct Progress {
    size_t records;  // A DNAME's step has two.
    size_t steps;
    bool isSecure;
  };

  bool isUnderNegativeAnchor(Name name) const override;
  void walksTo(Name target) override { target_ = target; }
  void follows(const Record& alias, Name target, uint32_t ttl, bool isSecure) override;

  void ask(Link& gateway, Question question, uint32_t now, DnsResult& result);
  void judge(Context& context, Link& gateway, const Question& question, Reply& reply,
             DnsResult& result);
  void priceSteps(Context& context, Records records);
  bool send(Context& context, Link& gateway, Question& question, Name trustPoint);
  bool fetch(Context& context, Link& gateway, Question question, Evidence& evidence);
  void keep(uint16_t type, uint32_t ttl, Name owner, Name target);

  const Buffer memory_;
  Settings settings_;
  KeyCache cache_;
  Bytes negativeAnchors_;
  Proofs wanted_ = Proofs::kWanted;
  uint32_t floor_ = buildTime();
  uint16_t nextId_ = 0;

  // Of the lookup under way.
  uint8_t asked_[kMaxName] = {};
  Budget budget_ = {};
  uint32_t stepPrice_ = 0;  // At which the budget's steps are counted.
  uint8_t queries_ = 0;
  Name target_;
  Progress followed_ = {};
  Alias aliases_[2 * Lookup::kMaxAliases];
};

}  // namespace dns
}  // namespace detail
}  // namespace csprop
