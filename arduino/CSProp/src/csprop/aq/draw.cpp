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
  const auto take = [&](uint8_t bucket) -> Affine& {
    reportProgress();
    table_.choose(out.x, bucket, number, block_);
    table_.choose(out.y, bucket, static_cast<uint8_t>(number + 1), block_);
    return out;
  };
  PointSum total(take(0));
  for (uint8_t bucket = 1; bucket < kBuckets; bucket++) {
    total.add(take(bucket));
  }
  total.finish(out);
  return reveal(maskOfOnCurve(out));
}

bool Draw::scalar(Element& out) const {
  if (table_.isSet()) {
    return table_.addUpScalars(out, block_) && reveal(maskOfScalar(out));
  }
  read(out, block_);
  return true;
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
