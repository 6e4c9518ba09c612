// Feeds changed proofs to every check. The first byte picks the scheme, and the second the size of
// the pieces. Beside what the sanitizers find, it stops if the checks disagree or accept a forgery.
#include <Arduino.h>
#include <CSProp.h>

#include "../../examples/Benchmark/vectors.h"

namespace {

using csprop::Bytes;
using csprop::Status;

void require(bool holds) {
  if (!holds) {
    __builtin_trap();
  }
}

const csprop::SecretPrime& secretPrime() {
  static csprop::SecretPrime prime;
  if (!prime.isDrawn()) {
    csprop::Random generator;
    require(generator.seed(fixedEntropy).ok() && prime.draw(generator).ok());
  }
  return prime;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  if (size < 2) {
    return 0;
  }
  const csprop::Key key = csprop::Key(kFactoredModulus512, kFactoredExponent).allowingWeak();
  const bool isPss = (data[0] & 1) != 0;
  const csprop::Scheme scheme =
      isPss ? csprop::Scheme::pss(csprop::kSha256) : csprop::Scheme::pkcs1(csprop::kSha256);
  const size_t piece = data[1] + 1U;
  const Bytes proof = Bytes(data, size).from(2);

  csprop::Workspace<512> workspace;
  uint8_t result[64];
  const Status paper = verifyPaper(key, scheme, kDigest, proof, workspace);
  const Status exact = verifyNoSecret(key, scheme, kDigest, proof, workspace);
  const Status whole = verifyWitness(secretPrime(), key, scheme, kDigest, proof, result);
  csprop::WitnessCheck check(secretPrime(), key, scheme, result);
  for (size_t start = 0; start < proof.size; start += piece) {
    check.update({proof.data + start, csprop::detail::smaller(piece, proof.size - start)});
  }

  require(check.finish(kDigest).ok() == whole.ok());
  require(!exact.ok() || paper.ok());
  require(!whole.ok() || paper.ok());
  require(!exact.ok() || whole.ok() || whole.code() == Status::kNoQuotients);
  // The key has signed one message, with v1.5, and the fuzzer knows only its cube root.
  require(!paper.ok() || (!isPss && memcmp(proof.data + 1, kFactoredProof512 + 1, 71) == 0));
  return 0;
}
