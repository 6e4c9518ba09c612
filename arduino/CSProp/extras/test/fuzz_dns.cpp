// Feeds changed replies to the validator. An input is fields as in driver.h: options, a memory
// size, the anchor, a name, a type and the time. The reply follows, with no length or id.
//
// Under one option every signature passes, so that changed records reach the rules behind them.
#include <Arduino.h>
#include <CSProp.h>

#include <string>
#include <vector>

#include "../../examples/Benchmark/vectors.h"
#include "fields.h"

namespace {

using csprop::Bytes;

class Replier final : public csprop::Link {
 public:
  explicit Replier(Bytes reply) : bytes_(4) {
    bytes_.insert(bytes_.end(), reply.data, reply.data + reply.size);
    csprop::detail::store16(bytes_.data(), 2 + reply.size);
  }

  bool begin() override { return true; }
  void abort() override {}

  bool write(Bytes query) override {
    memcpy(bytes_.data() + 2, query.data + 2, 2);
    position_ = 0;
    return true;
  }

  bool read(csprop::Buffer out) override {
    // The validator must never read past the length that it was told.
    if (out.size > bytes_.size() - position_) {
      __builtin_trap();
    }
    memcpy(out.data, bytes_.data() + position_, out.size);
    position_ += out.size;
    return true;
  }

 private:
  std::vector<uint8_t> bytes_;
  size_t position_ = 0;
};

csprop::Verification acceptAll(uint8_t /*algorithm*/, Bytes key, Bytes message, Bytes signature) {
  uint8_t digest[20];
  csprop::Hasher(csprop::kSha1).update(key).update(message).update(signature).finish(digest);
  return csprop::Verification::kValid;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static csprop::SecretPrime prime;
  csprop::Random generator;
  if (!prime.isDrawn() && !(generator.seed(fixedEntropy).ok() && prime.draw(generator).ok())) {
    __builtin_trap();
  }
  FieldReader in({data, size});
  const uint32_t options = in.number();
  std::vector<uint8_t> memory(1 + in.number() % 20000);
  const Bytes anchor = in.bytes();
  const Bytes name = in.bytes();
  const auto type = static_cast<uint16_t>(in.number());
  const uint32_t now = in.number();

  Replier gateway(in.rest());
  csprop::DnsValidator validator(gateway, {memory.data(), memory.size()});
  validator.setAnchors(&anchor, 1);
  validator.setFloor(0);
  validator.useVerifier((options & 1) != 0 ? acceptAll : nullptr);
  if ((options & 2) != 0) {
    validator.usePrime(prime);
  }
  // The second lookup starts from the keys that the first has proven.
  for (uint32_t i = 0; i <= (options >> 2 & 1); i++) {
    const csprop::DnsResult result =
        validator.lookup(std::string(name.data, name.data + name.size).c_str(), type, now);
    for (size_t j = 0; j < result.answerCount(); j++) {
      acceptAll(0, result.answer(j), {}, {});
      if (result.fault() != csprop::DnsFault::kNone) {
        __builtin_trap();
      }
    }
  }
  return 0;
}
