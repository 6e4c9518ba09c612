#include "query.h"

#include <string.h>

#include "../proof.h"
#include "options.h"

namespace csprop {
namespace detail {
namespace dns {
namespace {

uint8_t* append(uint8_t* out, Bytes bytes) {
  memcpy(out, bytes.data, bytes.size);
  return out + bytes.size;
}

uint8_t* append(uint8_t* out, size_t first, size_t second) {
  store16(out, first);
  store16(out + 2, second);
  return out + 4;
}

}  // namespace

bool sendQuery(Context& context, Link& link, const Question& question, Name trustPoint) {
  // One question and one OPT record. RD and CD are set.
  const uint8_t header[] = {0x01, 0x10, 0, 1, 0, 0, 0, 0, 0, 1};
  // A size of 1232, and DO.
  const uint8_t opt[] = {0, 0, kOpt, 0x04, 0xd0, 0, 0, 0x80, 0};
  uint8_t request[1 + Header::kSize] = {kProofVersion};
  const uint8_t flags = context.settings.usesWitness() ? Header::kQuotients : 0;
  Header{flags, 3}.write(request + 1);

  const size_t optionsSize = 4 + sizeof request + 4 + trustPoint.wire().size;
  const size_t size =
      4 + sizeof header + question.name.wire().size + 4 + sizeof opt + 2 + optionsSize;
  const Buffer room = context.spare();
  if (size > room.size) {
    return context.fail(DnsFault::kNoRoom);
  }
  uint8_t* out = append(append(room.data, size - 2, question.id), header);
  out = append(append(append(out, question.name.wire()), question.type, kClassIn), opt);
  store16(out, optionsSize);
  out = append(append(out + 2, kProofOption, sizeof request), request);
  append(append(out, kChainOption, trustPoint.wire().size), trustPoint.wire());
  return (link.begin() && link.write({room.data, size})) || context.fail(DnsFault::kNoReply);
}

}  // namespace dns
}  // namespace detail
}  // namespace csprop
