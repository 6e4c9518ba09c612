#pragma once

#include "../bytes.h"

namespace csprop {

// Common record types. A lookup takes any other by its number.
constexpr uint16_t kTypeA = 1;
constexpr uint16_t kTypeTxt = 16;
constexpr uint16_t kTypeAaaa = 28;

// Only kSecure shows that an answer is the origin's.
enum class DnsVerdict : uint8_t {
  kSecure,    // Signed from the root down, or known to the board. A proven absence counts.
  kInsecure,  // Provably unsigned or weakly signed, so it could be forged.
  kBogus,     // It should be signed, and the signatures do not hold.
  kError,     // No answer, or no way to judge it.
};

// Why a lookup is bogus or an error. DnsResult::message puts each in words.
enum class DnsFault : uint8_t {
  kNone,
  // Bogus.
  kBadSignature,
  kOutsideValidity,
  kUnproven,
  kBrokenChain,
  kNoDenial,
  kInconsistent,
  kTooManyIterations,
  // Errors. DnsResult::verdict takes all from here on as such.
  kBadQuestion,
  kBadClock,
  kNoReply,
  kGatewayFailed,
  kNoChain,
  kIncomplete,
  kMalformed,
  kNoRoom,
  kTooMuchWork,
  kUnsupported,
};

namespace detail {
namespace dns {
struct Record;
class FetchingValidator;
class Lookup;

inline bool isBogus(DnsFault fault) {
  return fault != DnsFault::kNone && fault < DnsFault::kBadQuestion;
}
}  // namespace dns
}  // namespace detail

// The outcome of a lookup. Its answers lie in the validator's memory, until the next lookup.
class DnsResult {
 public:
  // kError until a lookup has made the result.
  DnsVerdict verdict() const;

  // kNone if it is secure or insecure.
  DnsFault fault() const { return fault_; }

  // The verdict, and its cause if it is bogus or an error.
  const char* message() const;

  // The records at the end of any aliases. There are none unless it is secure or insecure.
  size_t answerCount() const;

  // A record's data, with names uncompressed: four bytes for kTypeA. Empty past the last.
  Bytes answer(size_t index) const;

  // With no answers, tells NXDOMAIN from a name that has none of this type.
  bool isNameError() const { return isNameError_; }

  // How long the answers may be kept, in seconds. 0 if there are none.
  uint32_t ttl() const { return ttl_; }

  // How many signatures held by proof, and how many were verified in full.
  uint8_t byProof() const { return byProof_; }
  uint8_t inFull() const { return inFull_; }

  // How many queries it tried: 2 if remembered keys were stale; 0 for kBadQuestion, kBadClock and
  // a name that the board answers itself.
  uint8_t roundTrips() const { return roundTrips_; }

 private:
  friend class detail::dns::FetchingValidator;
  friend class detail::dns::Lookup;
  friend class DnsValidator;

  const detail::dns::Record* records_ = nullptr;
  Bytes ownAnswer_;  // For a name that the board answers itself.
  uint32_t ttl_ = 0;
  DnsFault fault_ = DnsFault::kNoReply;
  bool isSecure_ = false;
  bool isNameError_ = false;
  uint8_t byProof_ = 0;
  uint8_t inFull_ = 0;
  uint8_t roundTrips_ = 0;
};

}  // namespace csprop
