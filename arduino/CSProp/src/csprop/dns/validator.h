#pragma once

#include "../clock.h"
#include "../link.h"
#include "context.h"
#include "key_cache.h"

namespace csprop {
namespace detail {
namespace dns {
struct Question;
}  // namespace dns
}  // namespace detail

// A DNSSEC validator that asks `csprop-resolver.jar serve`, and trusts nothing that it says. A
// lookup is one CHAIN query: the records are buffered, and the proofs are checked as they pass.
//
// RAM: 440 bytes, the memory that it is given, the SecretPrime, and 3,700 bytes of stack or what
// the verifier needs.
class DnsValidator {
 public:
  // `memory` holds a reply's records, and any RSA that is done with no proof. An answer three
  // RSA-2048 zones deep takes 4.3 KB, and its denial by NSEC3 up to 6 KB. With no proof, RSA-2048
  // takes 2.3 KB more. The link and the memory must outlive the validator.
  DnsValidator(Link& gateway, Buffer memory);

  // Turns on RSA's witness check. With no prime drawn it is the paper's check, where e allows one.
  // ECDSA's proofs need no prime. The prime must outlive the validator, and may be drawn again
  // between lookups.
  void usePrime(const SecretPrime& prime) { settings_.prime = &prime; }

  // Gets the first try at each signature with no good proof. Without one that takes Ed448, a chain
  // that has such a key is an error.
  void useVerifier(DnsVerifier verifier) { settings_.verifier = verifier; }

  // Calls an RSA signature with no good proof bogus, and does not verify it in full. A key of
  // fewer than 1024 bits gets no proofs, so it is exempt, as are the curves.
  void requireProofs() { settings_.proofs = detail::dns::Proofs::kRequired; }

  // Verifies every signature in full, which is sooner done over a very slow link. This and
  // requireProofs each undo the other.
  void askForNoProofs() { settings_.proofs = detail::dns::Proofs::kUnwanted; }

  // Lets algorithms 5 and 7 (RSASHA1) make an answer secure, which RFC 9905 has ended. All
  // remembered keys are forgotten.
  void trustSha1();

  // Replaces the built-in root anchors, 20326 and 38696, by the data of DS records for the root.
  // Each is binary: the key tag in two bytes, the algorithm, the digest type and the digest. They
  // are not copied, nor is the array. If one is too short to be a DS, none is trusted. Only
  // the first 255 count. All remembered keys are forgotten.
  void setAnchors(const Bytes* anchors, size_t count);

  // Sets the earliest time that a lookup takes; the default is buildTime().
  void setFloor(uint32_t secondsSince1970) { floor_ = secondsSince1970; }

  // Looks up a name like "www.example.com", in any letter case and with or without a final dot.
  // `now` is in seconds since 1970. It blocks, and ends the life of the last result's answers.
  //
  // kBadQuestion is for a name with a space, an escape or a byte that is not printable ASCII, and
  // for a type that nothing signs: RRSIG, OPT, and meta types like ANY.
  DnsResult lookup(const char* name, uint16_t type, uint32_t now);

 private:
  // Returns false if the reply cannot be judged from this trust point, so the root must be asked.
  // `remembered` is forgotten if an answer holds without it.
  bool ask(const detail::dns::Question& question, detail::dns::Name trustPoint,
           detail::dns::Name remembered, uint32_t now, DnsResult& result);

  Link& link_;
  Buffer memory_;
  detail::dns::Settings settings_;
  detail::dns::KeyCache cache_;
  uint32_t floor_ = buildTime();
  uint16_t queries_ = 0;
};

}  // namespace csprop
