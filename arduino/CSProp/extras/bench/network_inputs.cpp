#include "network_inputs.h"

PROGMEM uint8_t rowInputs[1024];

uint32_t now;
Lazy<csprop::Random> generator;
Lazy<csprop::SecretPrime> prime;
Lazy<csprop::ClientLink> link;

FieldReader readInputs() {
  static Lazy<HostClient> toGateway;
  FieldReader in(csprop::Bytes{rowInputs});
  now = in.number();
  link.make(toGateway.make(), IPAddress(127, 0, 0, 1), static_cast<uint16_t>(in.number()), ~0UL);
  return in;
}

bool drawPrime() {
  return generator.make().seed(fixedEntropy).ok() && prime.make().draw(*generator).ok();
}
