// Feeds changed ECDSA proofs to the check. An input is fields as in driver.h: the size of the
// pieces, a key, a digest and a signature in DER. The proof follows. Beside what the sanitizers
// find, it stops if the pieces matter, or if a proof passes where the signature does not.
#include <CSProp.h>

#include "operations.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  FieldReader in({data, size});
  const size_t piece = 1 + in.number() % 256;
  const csprop::Bytes point = in.bytes();
  const csprop::EcdsaKey key(point.size < 96 ? csprop::kP256 : csprop::kP384, point);
  const csprop::Bytes digest = in.bytes();
  const auto signature = csprop::EcdsaSignature::fromDer(in.bytes());

  csprop::EcdsaCheck check(key, digest, signature);
  feed(check, in.rest(), piece);
  const csprop::Status whole = verifyEcdsaProof(key, digest, signature, in.rest());
  if (check.finish().code() != whole.code() ||
      (whole.ok() && !verifyEcdsa(key, digest, signature).ok())) {
    __builtin_trap();
  }
  return 0;
}
