#include "status.h"

namespace csprop {

const char* Status::message() const {
  switch (code_) {
    case kOk:
      return "ok";
    case kMismatch:
      return "not shown to be signed by this key";
    case kBadFlags:
      return "unknown proof flags";
    case kBadLowExponent:
      return "unusable e_low";
    case kBadLength:
      return "wrong length for this key";
    case kNotBelowModulus:
      return "number not below the modulus";
    case kNoQuotients:
      return "proof has no quotients";
    case kNoResult:
      return "proof has no result, which PSS needs";
    case kBadKey:
      return "key is invalid or outside the limits";
    case kKeyTooShort:
      return "key too short for the hash or message";
    case kBadDigest:
      return "digest has the wrong length";
    case kNoRoom:
      return "buffer or workspace too small";
    case kNoEntropy:
      return "entropy is absent, constant or repeating";
    case kNoPrime:
      return "no secret prime has been drawn";
    case kBadSignature:
      return "malformed signature";
  }
  return "unknown status";
}

}  // namespace csprop
