// Streams a firmware image to an MKR WiFi 1010, and checks the vendor's RSA or ECDSA signature by
// proof. Neither the image nor the proof is ever whole in RAM. The vendor does this:
//
//   java -jar csprop.jar header vendor.pub --name kVendor --out vendor.h
//   openssl dgst -sha256 -sign vendor.pem -out image.sig image.bin
//
// A gateway, which the board does not trust, adds the proof and serves all three files:
//
//   java -jar csprop.jar propagate --key vendor.pub --signature image.sig --out proof image.bin
//   python3 -m http.server 8000
//
// Needs the WiFiNINA and ArduinoECCX08 libraries. Only an RSA key needs a locked ECCX08.
#include <ArduinoECCX08.h>
#include <CSPropClient.h>
#include <WiFiNINA.h>

#include "download.h"
#include "vendor.h"

const char kNetwork[] = "your network";
const char kPassword[] = "your password";
const IPAddress kGateway(192, 168, 1, 1);
const size_t kMaxImageSize = 248UL * 1024;

WiFiClient client;
Download download(client, kGateway, 8000);

// The chip gives a fixed pattern until it is locked, which cannot be undone and is not done here.
bool entropy(uint8_t* out, size_t size) {
  return ECCX08.begin() == 1 && ECCX08.locked() == 1 && ECCX08.random(out, size) == 1;
}

// The type of the key in vendor.h picks one of these two, and the other is not linked.
csprop::Status verify(const csprop::Key& key, csprop::Bytes digest) {
  csprop::Random generator;
  csprop::SecretPrime prime;
  if (!generator.seed(entropy).ok() || !prime.draw(generator).ok()) {
    return csprop::Status::kNoEntropy;
  }
  csprop::WitnessCheck check(prime, key, csprop::Scheme::pkcs1(csprop::kSha256));
  download.get("/proof", 32768, check);
  return check.finish(digest);
}

csprop::Status verify(const csprop::EcdsaKey& key, csprop::Bytes digest) {
  Collector<104> signature;
  download.get("/image.sig", 104, signature);
  csprop::EcdsaCheck check(key, digest, csprop::EcdsaSignature::fromDer(signature.bytes()));
  download.get("/proof", 32768, check);
  return check.finish();
}

// A real sketch also writes each piece to spare flash here.
struct Image {
  void update(csprop::Bytes piece) { hasher.update(piece); }

  csprop::Hasher hasher{csprop::kSha256};
};

void setup() {
  Serial.begin(115200);
  while (WiFi.begin(kNetwork, kPassword) != WL_CONNECTED) {
    delay(5000);
  }
}

void loop() {
  Image image;
  if (download.get("/image.bin", kMaxImageSize, image)) {
    uint8_t digest[32];
    const csprop::Status status = verify(kVendor, image.hasher.finish(digest));
    // Only now may it be installed, and only if the version inside it is newer: an old image still
    // has a good signature.
    Serial.print(status.ok() ? "accepted: " : "refused: ");
    Serial.println(status.message());
  } else {
    Serial.println("no image");
  }
  delay(60UL * 60 * 1000);
}
