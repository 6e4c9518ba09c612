#include "record_set.h"

#include <string.h>

namespace csprop {
namespace detail {
namespace dns {
namespace {

size_t blocksOf(size_t size) { return (size + 63) / 64; }

}  // namespace

RecordSet RecordSet::coveredBy(Records records, const Record& rrsig) {
  const Rrsig fields = {rrsig.data};
  return {records, rrsig.section, rrsig.owner, fields.typeCovered(), fields.signer()};
}

bool RecordSet::holds(const Record& record) const {
  return record.type == type_ && record.section == section_ && record.owner == owner_ &&
         (type_ != kNsec || Nsec{record.data}.types().has(kSoa) == (owner_ == signer_));
}

bool RecordSet::isCoveredBy(const Record& rrsig) const {
  return rrsig.type == kRrsig && rrsig.section == section_ &&
         Rrsig{rrsig.data}.typeCovered() == type_ && rrsig.owner == owner_ &&
         Rrsig{rrsig.data}.signer() == signer_;
}

bool RecordSet::isClaimed() const {
  for (const Record& record : records_) {
    if (isCoveredBy(record)) {
      return true;
    }
  }
  return false;
}

template <typename Sink>
bool RecordSet::write(Context& context, Rrsig rrsig, Sink sink) const {
  const uint8_t asterisk[] = {1, '*'};
  const Bytes prefix = Bytes(asterisk).first(rrsig.labels() < owner_.labels() ? 2 : 0);
  const Bytes owner = owner_.suffix(rrsig.labels()).wire();
  uint8_t fields[10];
  store16(fields, type_);
  store16(fields + 2, kClassIn);
  store32(fields + 4, rrsig.originalTtl());

  sink(rrsig.signedFields());
  for (const Record* record = after(context, nullptr);
       record != nullptr &&
       context.spend(Work::kHashBlock, blocksOf(owner.size + sizeof fields + record->data.size));
       record = after(context, record)) {
    store16(fields + 8, record->data.size);
    sink(prefix);
    sink(owner);
    sink(fields);
    sink(record->data);
  }
  return !context.hasFailed();
}

bool RecordSet::hash(Context& context, Rrsig rrsig, Hasher& hasher) const {
  return write(context, rrsig, [&hasher](Bytes piece) { hasher.update(piece); });
}

bool RecordSet::digest(Context& context, Rrsig rrsig, const Hash& function, uint8_t* out) const {
  Hasher hasher(function);
  const bool isWhole = hash(context, rrsig, hasher);
  hasher.finish(out);
  return isWhole;
}

bool RecordSet::copy(Context& context, Rrsig rrsig, Bytes& out) const {
  const Buffer room = context.spare();
  out = {room.data, 0};
  return write(context, rrsig, [&](Bytes piece) {
    if (room.data == nullptr || piece.size > room.size - out.size) {
      context.fail(DnsFault::kNoRoom);
    } else {
      memcpy(room.data + out.size, piece.data, piece.size);
      out.size += piece.size;
    }
  });
}

bool RecordSet::fingerprint(Context& context, uint8_t (&out)[32]) const {
  Hasher hasher(kSha256);
  hasher.update(owner_.wire());
  for (const Record* record = after(context, nullptr);
       record != nullptr && context.spend(Work::kHashBlock, blocksOf(record->data.size));
       record = after(context, record)) {
    uint8_t size[2];
    store16(size, record->data.size);
    hasher.update(size).update(record->data);
  }
  hasher.finish(out);
  return !context.hasFailed();
}

const Record* RecordSet::after(Context& context, const Record* previous) const {
  const Record* least = nullptr;
  context.spend(Work::kStep);
  for (const Record& record : records_) {
    if (&record != previous && holds(record) &&
        (previous == nullptr || compare(record.data, previous->data) > 0) &&
        (least == nullptr || compare(record.data, least->data) < 0)) {
      least = &record;
    }
  }
  return least;
}

}  // namespace dns
}  // namespace detail
}  // namespace csprop
