#include "aq_status.h"

namespace csprop {

const char* AqStatus::message() const {
  switch (code_) {
    case kOk:
      return "ok";
    case kMalformed:
      return "malformed, or of another kind";
    case kBadPoint:
      return "point not on the curve";
    case kNotAuthentic:
      return "altered, or not between these keys";
    case kBadKey:
      return "key is damaged or forged";
    case kOtherAuthority:
      return "another authority's, or damaged";
    case kOtherName:
      return "issued to another name";
    case kBadTable:
      return "table is damaged or another key's";
    case kNoKey:
      return "no key";
    case kNoRoom:
      return "buffer too small";
    case kNoEntropy:
      return "entropy is absent, constant or repeating";
    case kBadCounter:
      return "counter's storage is not blank, or is worn";
    case kOwnPeer:
      return "the peer is this node";
    case kNotStarted:
      return "no exchange is under way";
  }
  return "unknown status";
}

}  // namespace csprop
