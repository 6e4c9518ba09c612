#include "draw.h"

#include "../progress.h"
#include "modular.h"

namespace csprop {

AqStatus AqFreshness::fromRandom(void* source, Buffer out) {
  return static_cast<Random*>(source)->fill(out).ok() ? AqStatus::kOk : AqStatus::kNoEntropy;
}

AqStatus AqFreshness::fromCounter(void* source, Buffer out) {
  memset(out.data, 0, out.size);
  return static_cast<AqCounter*>(source)->next(out);
}

namespace detail {
namespace aq {

bool isFor(const CheckedTable& table, const PeerKey& receiver) {
  return table.receiver() != nullptr && memcmp(table.receiver(), receiver.digest, kSize) == 0;
}

AqStatus Draw::start(const AqFreshness& freshness, const OwnKey* key) {
  if (key == nullptr && !freshness.isSecret_) {
    return AqStatus::kNoKey;
  }
  uint8_t fresh[kSize];
  const AqStatus status = freshness.fill_(freshness.source_, Buffer(fresh));
  if (!status.ok()) {
    return status;
  }
  uint8_t secret[kSize];
  if (key != nullptr) {
    write(secret, key->secret);
  }
  extract(extracted_, fresh, key == nullptr ? Bytes() : secret);
  next();
  return AqStatus::kOk;
}

void Draw::next() {
  Element number;
  do {
    uint8_t count[2];
    store16(count, blocks_++);
    expand(block_, extracted_, use_, count);
    read(number, block_);
  } while (!table_.isSet() && !reveal(maskOfScalar(number)));
}

bool Draw::sum(Affine& out, uint8_t number) const {
  TableColumn x(table_, number, block_);
  TableColumn y(table_, static_cast<uint8_t>(number + 1), block_);
  const auto take = [&]() -> Affine& {
    reportProgress();
    x.next(out.x);
    y.next(out.y);
    return out;
  };
  PointSum total(take());
  for (uint8_t bucket = 1; bucket < kBuckets; bucket++) {
    total.add(take());
  }
  total.finish(out);
  return x.isUnchanged() && y.isUnchanged() && reveal(maskOfOnCurve(out));
}

bool Draw::scalar(Element& out) const {
  if (!table_.isSet()) {
    read(out, block_);
    return true;
  }
  TableColumn scalars(table_, kScalarAt, block_);
  out = {};
  for (uint8_t bucket = 0; bucket < kBuckets; bucket++) {
    Element entry;
    scalars.next(entry);
    addScalars(out, out, entry);
  }
  return scalars.isUnchanged() && reveal(maskOfScalar(out));
}

bool Draw::timesGenerator(Affine& out) const {
  if (table_.isSet()) {
    return sum(out, kGeneratorAt);
  }
  Element p;
  read(p, block_);
  generator(out);
  multiplyPoint(out, out, p);
  return true;
}

bool Draw::timesKey(Affine& out, const PeerKey& receiver) const {
  if (isFor(table_, receiver)) {
    return sum(out, kKeyAt);
  }
  Element p;
  if (!scalar(p)) {
    return false;
  }
  multiplyPoint(out, receiver.point, p);
  return true;
}

}  // namespace aq
}  // namespace detail
}  // namespace csprop
