#include "query.h"

#include <string.h>

#include "../proof.h"
#include "options.h"

namespace csprop {
namespace detail {
namespace dns {
namespace {

constexpr size_t kProofOptionsSize = 4 + 1 + Header::kSize + 4 + 1;

// Flag 0x02 would leave the trust point's keys out, and the board has only their fingerprint.
constexpr uint8_t kWantsEcdsa = 0x01;
constexpr uint8_t kRequiresRsa = 0x04;
constexpr uint8_t kKnowsKeys = 0x08;

uint8_t* append(uint8_t* out, Bytes bytes) {
  memcpy(out, bytes.data, bytes.size);
  return out + bytes.size;
}

uint8_t* append(uint8_t* out, size_t first, size_t second) {
  store16(out, first);
  store16(out + 2, second);
  return out + 4;
}

void writeProofOptions(uint8_t* out, const Settings& settings, Name trustPoint) {
  out = append(out, kProofOption, 1 + Header::kSize);
  *out++ = kProofVersion;
  const uint8_t parts = settings.usesWitness() ? Header::kQuotients : 0;
  Header{parts, 3}.write(out);
  const bool isRequired = settings.proofs == Proofs::kRequired;
  // If the root's keys have changed, the anchors vouch for the new ones in this same reply.
  const bool needsKeysProven = trustPoint == Name();
  *append(out + Header::kSize, kFlagsOption, 1) = static_cast<uint8_t>(
      kWantsEcdsa | (isRequired ? kRequiresRsa : 0) | (needsKeysProven ? 0 : kKnowsKeys));
}

}  // namespace

bool sendQuery(Context& context, Link& link, const Question& question, Name trustPoint) {
  // One question and one OPT record. RD and CD are set.
  const uint8_t header[] = {0x01, 0x10, 0, 1, 0, 0, 0, 0, 0, 1};
  // A size of 1232, and DO.
  const uint8_t opt[] = {0, 0, kOpt, 0x04, 0xd0, 0, 0, 0x80, 0};
  uint8_t options[kProofOptionsSize];
  writeProofOptions(options, context.settings, trustPoint);
  const Bytes request(options, context.settings.proofs == Proofs::kUnwanted ? 0 : sizeof options);

  const size_t optionsSize = request.size + 4 + trustPoint.wire().size;
  const size_t size =
      4 + sizeof header + question.name.wire().size + 4 + sizeof opt + 2 + optionsSize;
  const Buffer room = context.spare();
  if (size > room.size) {
    return context.fail(DnsFault::kNoRoom);
  }
  uint8_t* out = append(append(room.data, size - 2, question.id), header);
  out = append(append(append(out, question.name.wire()), question.type, kClassIn), opt);
  store16(out, optionsSize);
  out = append(out + 2, request);
  append(append(out, kChainOption, trustPoint.wire().size), trustPoint.wire());
  return (link.begin() && link.write({room.data, size})) || context.fail(DnsFault::kNoReply);
}

}  // namespace dns
}  // namespace detail
}  // namespace csprop
