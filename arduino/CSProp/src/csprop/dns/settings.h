#pragma once

#include "../prime.h"
#include "name.h"
#include "verifier.h"

namespace csprop {
namespace detail {
namespace dns {

struct Record;

// Whether to ask for proofs. Only those of RSA can be required.
enum class Proofs : uint8_t { kUnwanted, kWanted, kRequired };

// What a FetchingValidator adds to the judging of a reply. A board has none.
class Hooks {
 public:
  virtual bool isUnderNegativeAnchor(Name name) const = 0;

  // The chain of keys is about to be walked towards this name.
  virtual void walksTo(Name target) = 0;

  // A CNAME or DNAME has held, and leads to the target. All the steps so far may be secure.
  virtual void follows(const Record& alias, Name target, uint32_t ttl, bool isSecure) = 0;

 protected:
  ~Hooks() = default;
};

// What a validator is told once.
struct Settings {
  // Starts with the built-in root anchors.
  Settings();

  // The contract is that of DnsValidator::setAnchors.
  void setAnchors(const Bytes* given, size_t count);

  bool usesWitness() const { return prime != nullptr && prime->isDrawn(); }
  bool isUnderNegativeAnchor(Name name) const {
    return hooks != nullptr && hooks->isUnderNegativeAnchor(name);
  }

  const SecretPrime* prime = nullptr;
  DnsVerifier verifier = nullptr;
  Hooks* hooks = nullptr;
  const Bytes* anchors;
  uint8_t anchorCount = 2;
  Proofs proofs = Proofs::kWanted;
  bool trustsSha1 = false;
  bool hasPrivateRoot = false;  // No anchor is one of the built-in ones.
};

}  // namespace dns
}  // namespace detail
}  // namespace csprop
