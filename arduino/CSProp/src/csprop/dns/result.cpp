#include "result.h"

#include "record.h"

namespace csprop {

DnsVerdict DnsResult::verdict() const {
  if (fault_ == DnsFault::kNone) {
    return isSecure_ ? DnsVerdict::kSecure : DnsVerdict::kInsecure;
  }
  return detail::dns::isBogus(fault_) ? DnsVerdict::kBogus : DnsVerdict::kError;
}

const char* DnsResult::message() const {
  switch (fault_) {
    case DnsFault::kNone:
      return isSecure_ ? "secure" : "insecure";
    case DnsFault::kBadSignature:
      return "bogus: a signature is missing or does not hold";
    case DnsFault::kOutsideValidity:
      return "bogus: a signature is out of date, or the clock is wrong";
    case DnsFault::kUnproven:
      return "bogus: proofs are required, and one is missing or bad";
    case DnsFault::kBrokenChain:
      return "bogus: no chain of keys leads from the anchor";
    case DnsFault::kNoDenial:
      return "bogus: no NSEC or NSEC3 proves the absence";
    case DnsFault::kInconsistent:
      return "bogus: the reply contradicts itself";
    case DnsFault::kTooManyIterations:
      return "bogus: NSEC3 asks for over 150 iterations";
    case DnsFault::kBadQuestion:
      return "error: not a name and type that can be validated";
    case DnsFault::kBadClock:
      return "error: the clock is below its floor";
    case DnsFault::kNoReply:
      return "error: no whole reply came in time";
    case DnsFault::kGatewayFailed:
      return "error: the gateway refused or failed";
    case DnsFault::kNoChain:
      return "error: the gateway sent no CHAIN";
    case DnsFault::kIncomplete:
      return "error: the gateway did not finish resolving";
    case DnsFault::kMalformed:
      return "error: the reply is malformed";
    case DnsFault::kNoRoom:
      return "error: the reply does not fit in memory";
    case DnsFault::kTooMuchWork:
      return "error: the reply asks for too much work";
    case DnsFault::kUnsupported:
      return "error: no verifier takes a key in the chain";
  }
  return "error";
}

size_t DnsResult::answerCount() const {
  size_t count = ownAnswer_.size > 0 ? 1 : 0;
  for (const detail::dns::Record* record = records_; record != nullptr; record = record->next) {
    count += record->isAnswer ? 1 : 0;
  }
  return count;
}

Bytes DnsResult::answer(size_t index) const {
  for (const detail::dns::Record* record = records_; record != nullptr; record = record->next) {
    if (record->isAnswer && index-- == 0) {
      return record->data;
    }
  }
  return index == 0 ? ownAnswer_ : Bytes();
}

}  // namespace csprop
