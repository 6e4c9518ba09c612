// Table 5 of the CSProp paper on this board: encryption and verification, traditional RSA against
// CSProp, at 512, 1024 and 2048 bits. It prints CSV at 115200 baud, and needs only the board.
//
// kMeterPin is high during each run, for a power meter. ram_bytes is the run's peak stack and the
// objects that it works in. Traditional rows have e = 65537; so has one witness row, and the other
// CSProp rows have e = 65541 with e_low = 3. Verification starts from the digest.
//
// FOR MEASURING ONLY: the randomness here is fixed, and the 512-bit keys can be factored.
// FirmwareManifest shows how a real sketch gets entropy.
#include <CSProp.h>

#include "flash.h"
#include "meter.h"
#include "vectors.h"

using csprop::Bytes;
using csprop::Key;
using csprop::kSha256;
using csprop::Scheme;

const int kMeterPin = 5;
const size_t kMaxLength = 256;
const size_t kHeaderSize = 8;

csprop::SecretPrime prime;
csprop::Workspace<8 * kMaxLength> workspace;
uint8_t output[kHeaderSize + kMaxLength];

// What the next run works on.
csprop::Random* generator;
const Vectors* vectors;
Flash<kMaxLength> modulus;
Flash<kHeaderSize + 3 * kMaxLength> input;
Key key(Bytes{}, Bytes{});
Bytes proof;
bool allCorrect = true;

// OAEP with SHA-256 does not fit in 512 bits.
const csprop::Hash& oaepHash() { return key.bits() < 1024 ? csprop::kSha1 : kSha256; }

bool encrypt() {
  return csprop::encrypt(output, key, kPlaintext, *generator, workspace, oaepHash()).ok();
}

bool encryptPartial() {
  return csprop::encryptPartial(output, key, kPlaintext, *generator, workspace, oaepHash()).ok();
}

// With e_low = e, a proof's base is the signature itself.
bool verifyTraditionally() {
  const Bytes signature = proof.from(kHeaderSize).first(key.length());
  return verifySignature(key, Scheme::pkcs1(kSha256), kDigest, signature, workspace).ok();
}

bool verifyByPaper() {
  return verifyPaper(key, Scheme::pkcs1(kSha256), kDigest, proof, workspace).ok();
}

bool verifyWithNoSecret() {
  return verifyNoSecret(key, Scheme::pkcs1(kSha256), kDigest, proof, workspace).ok();
}

bool verifyByWitness() {
  csprop::WitnessCheck check(prime, key, Scheme::pkcs1(kSha256));
  check.update(proof);
  for (Bytes rest = vectors->proof.from(proof.size); rest.size > 0;
       rest = rest.from(key.length())) {
    check.update(input.read(rest.first(key.length())));
  }
  return check.finish(kDigest).ok();
}

bool drawPrime() { return prime.draw(*generator).ok(); }

void select(const Vectors& next) {
  vectors = &next;
  key = Key(modulus.read(next.modulus), next.exponent).allowingWeak();
  proof = input.read(next.proof.first(kHeaderSize + 3 * key.length()));
}

// `expected` is what the run must leave in `output`, as the Java code computed it.
template <typename Text>
void row(Text names, size_t bits, bool (*run)(), size_t objectBytes, Bytes expected = Bytes()) {
  csprop::Random fresh;
  generator = &fresh;
  const bool isSeeded = fresh.seed(fixedEntropy).ok();
  const Measurement measured = measure(run, kMeterPin);
  const bool isCorrect = isSeeded && measured.succeeded && equalsFlash(output, expected);
  generator = nullptr;
  allCorrect = allCorrect && isCorrect;
  const unsigned long numbers[] = {bits, measured.microseconds, measured.stackBytes + objectBytes};
  Serial.print(names);
  for (const unsigned long number : numbers) {
    Serial.print(F(","));
    Serial.print(number);
  }
  Serial.println(isCorrect ? F(",ok") : F(",WRONG"));
}

void setup() {
  pinMode(kMeterPin, OUTPUT);
  Serial.begin(115200);
  while (!Serial && millis() < 10000) {
  }
  Serial.println(F("operation,method,bits,microseconds,ram_bytes,result"));
  row(F("draw prime,witness"), 128, drawPrime, sizeof prime);

  for (const auto& pair : kVectors) {
    select(pair.usual);
    const size_t bits = key.bits();
    const size_t space = sizeof workspace / kMaxLength * key.length();
    row(F("encrypt,traditional"), bits, encrypt, space, vectors->ciphertext);
    row(F("verify,traditional"), bits, verifyTraditionally, space);
    row(F("verify,witness e=65537"), bits, verifyByWitness, sizeof prime);

    select(pair.factored);
    row(F("encrypt,csprop"), bits, encryptPartial, space, vectors->ciphertext);
    row(F("verify,csprop"), bits, verifyByPaper, space);
    row(F("verify,no secret"), bits, verifyWithNoSecret, space);
    row(F("verify,witness"), bits, verifyByWitness, sizeof prime);
  }
  Serial.println(allCorrect ? F("# done: all correct") : F("# done: SOME RESULTS ARE WRONG"));
}

void loop() {}
