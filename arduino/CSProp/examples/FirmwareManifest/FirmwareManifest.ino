// Accepts a firmware manifest only if the vendor signed it. An untrusted gateway made the proof:
//
//   openssl dgst -sha256 -sign vendor.pem -out manifest.sig manifest.txt
//   java -jar csprop.jar propagate --key vendor.pub --signature manifest.sig --out manifest.proof
//
// The vendor's key is built in. The manifest and the proof would come over the network.
// On an MKR WiFi 1010, install the ArduinoECCX08 library first.
#include <CSProp.h>

#include "manifest_vectors.h"

#ifdef ARDUINO_SAMD_MKRWIFI1010
#include <ArduinoECCX08.h>

// The chip gives a fixed pattern until it is locked. Locking cannot be undone, so it is not done
// here.
bool entropy(uint8_t* out, size_t size) {
  return ECCX08.begin() == 1 && ECCX08.locked() == 1 && ECCX08.random(out, size) == 1;
}
#else
const csprop::EntropySource entropy = nullptr;  // Never use random() here.
#endif

csprop::SecretPrime prime;
csprop::Workspace<2048> workspace;

csprop::Status verify(csprop::Bytes manifest, csprop::Bytes proof) {
  const csprop::Key vendor(kVendorModulus, kVendorExponent);
  const csprop::Scheme scheme = csprop::Scheme::pkcs1(csprop::kSha256);
  uint8_t digest[32];
  csprop::Hasher(csprop::kSha256).update(manifest).finish(digest);
  return prime.isDrawn() ? verifyWitness(prime, vendor, scheme, digest, proof)
                         : verifyNoSecret(vendor, scheme, digest, proof, workspace);
}

void report(csprop::Bytes manifest) {
  const csprop::Status status = verify(manifest, kManifestProof);
  Serial.print(status.ok() ? F("accepted: ") : F("refused: "));
  Serial.println(status.message());
}

void setup() {
  Serial.begin(115200);
  while (!Serial && millis() < 10000) {
  }
  csprop::Random generator;
  const bool hasPrime = generator.seed(entropy).ok() && prime.draw(generator).ok();
  Serial.println(hasPrime ? F("checking by witness") : F("no entropy: checking with no secret"));

  // A real sketch goes on to check the version, and the image against the manifest's hash.
  const csprop::Bytes manifest(reinterpret_cast<const uint8_t*>(kManifest), sizeof kManifest - 1);
  report(manifest);
  report(manifest.from(1));  // Any change is refused.
}

void loop() {}
