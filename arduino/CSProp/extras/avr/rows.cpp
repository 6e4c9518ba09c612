// The Mega's rows. A program runs the function that ROW names, as the node of the header NODE. Two
// programs talk to each other, so every result is checked. Only what `counted` is given counts.
#include <CSProp.h>
#include <CSPropAq.h>
#include <avr/eeprom.h>

#include "../bench/curve_vectors.h"
#include "port.h"

#ifdef NODE
#include NODE
#else
const csprop::AqNode kNode = {};
#endif

using namespace csprop;

namespace {

constexpr size_t kMessageSize = 32;

AqPairing pairing;

void require(bool holds) {
  if (!holds) {
    command(kFail);
  }
}

template <typename Work>
void counted(const Work& work) {
  command(kStartCounting);
  const bool isOk = work().ok();
  command(kStopCounting);
  require(isOk);
}

template <size_t Size>
void receive(uint8_t (&room)[Size]) {
  require(receiveMessage(room, Size) == Size);
}

template <size_t Size>
void send(const uint8_t (&bytes)[Size]) {
  sendMessage(bytes, Size);
}

// Both sides end with the same bytes.
void compare(const uint8_t (&own)[kMessageSize]) {
  uint8_t theirs[kMessageSize];
  send(own);
  receive(theirs);
  require(memcmp(own, theirs, sizeof own) == 0);
}

uint8_t EEMEM storage[AqCounter::kSize];

uint8_t readEeprom(size_t address) { return eeprom_read_byte(storage + address); }
void writeEeprom(size_t address, uint8_t value) { eeprom_write_byte(storage + address, value); }

// The counter's one write comes before the count.
template <size_t Overhead, typename Seal>
void sealing(const Seal& seal) {
  uint8_t message[kMessageSize] = {};
  uint8_t sealed[kMessageSize + Overhead] = {};
  AqCounter counter(readEeprom, writeEeprom, 0);
  memset(message, '#', sizeof message);
  require(pairing.begin(kNode).ok() && counter.next(message).ok());
  counted([&] { return seal(Buffer(sealed), Bytes(message), counter); });
  send(sealed);
  compare(message);
}

template <size_t Overhead, typename Open>
void opening(const Open& open) {
  uint8_t message[kMessageSize] = {};
  uint8_t sealed[kMessageSize + Overhead] = {};
  receive(sealed);
  counted([&] { return open(Buffer(message), Bytes(sealed)); });
  compare(message);
}

// For measuring only.
bool fixedEntropy(uint8_t* out, size_t size) {
  static uint8_t last[kMessageSize];
  Hasher(kSha256).update(last).update({kNode.key.data, kNode.key.size}).finish(last);
  memcpy(out, last, size);
  return true;
}

// Scheme I's fixed secret is worked out before the count, as it is at repeat contact.
void meet(Random& random, uint8_t (&key)[kAqKeySize]) {
  require(pairing.begin(kNode).ok() && pairing.fixedKey(key).ok() &&
          random.seed(fixedEntropy).ok());
}

struct Messages {
  uint8_t hello[kAqHelloSize];
  uint8_t reply[kAqReplySize];
  uint8_t confirmation[kAqConfirmationSize];
  uint8_t key[kAqKeySize];
};

void initiate(AqExchange scheme) {
  Random random;
  Messages all = {};
  meet(random, all.key);
  AqInitiator side(scheme, pairing);
  counted([&] { return side.start(all.hello, random); });
  send(all.hello);
  receive(all.reply);
  counted([&] { return side.finish(all.key, all.confirmation, all.reply); });
  send(all.confirmation);
  compare(all.key);
}

void respond(AqExchange scheme) {
  Random random;
  Messages all = {};
  meet(random, all.key);
  AqResponder side(scheme, pairing);
  receive(all.hello);
  counted([&] { return side.respond(all.reply, all.hello, random); });
  send(all.reply);
  receive(all.confirmation);
  counted([&] { return side.finish(all.key, all.confirmation); });
  compare(all.key);
}

}  // namespace

void seal_signcrypt() {
  sealing<kSigncryptionOverhead>([](Buffer out, Bytes message, AqCounter& counter) {
    return signcrypt(out, pairing, message, counter);
  });
}

void seal_ecies() {
  sealing<kEciesOverhead>([](Buffer out, Bytes message, AqCounter& counter) {
    return sealEcies(out, pairing, {}, message, counter);
  });
}

void open_signcrypt() {
  require(pairing.begin(kNode).ok());
  opening<kSigncryptionOverhead>(
      [](Buffer out, Bytes sealed) { return openSigncrypted(out, pairing, sealed); });
}

void open_ecies() {
  static AqKey key;
  require(key.receive(kNode.key, kNode.authority, kNode.name).ok());
  opening<kEciesOverhead>([](Buffer out, Bytes sealed) { return openEcies(out, key, {}, sealed); });
}

void initiate_aq() { initiate(AqExchange::kEphemeral); }
void respond_aq() { respond(AqExchange::kEphemeral); }
void initiate_echmqv() { initiate(AqExchange::kEchmqv); }
void respond_echmqv() { respond(AqExchange::kEchmqv); }

void fixed() {
  uint8_t key[kAqKeySize] = {};
  require(pairing.begin(kNode).ok());
  counted([&] { return pairing.fixedKey(key); });
  compare(key);
}

void begin() {
  counted([] { return pairing.begin(kNode); });
}

// The proof is larger than is left of the RAM, so it comes in pieces. Copying them is not counted.
void ecdsa() {
  uint8_t digest[32];
  uint8_t point[sizeof kP256Key];
  uint8_t pair[sizeof kP256Signature];
  uint8_t piece[64];
  const char text[] = "CSProp benchmark";
  Hasher(kSha256).update({reinterpret_cast<const uint8_t*>(text), strlen(text)}).finish(digest);
  memcpy_P(point, kP256Key, sizeof point);
  memcpy_P(pair, kP256Signature, sizeof pair);
  command(kStartCounting);
  EcdsaCheck check({kP256, point}, digest, EcdsaSignature::fromPair(kP256, pair));
  command(kStopCounting);
  for (size_t at = 0; at < sizeof kP256Proof; at += sizeof piece) {
    const size_t size = detail::smaller(sizeof piece, sizeof kP256Proof - at);
    memcpy_P(piece, kP256Proof + at, size);
    command(kStartCounting);
    check.update({piece, size});
    command(kStopCounting);
  }
  counted([&] { return check.finish(); });
}

int main() {
  ROW();
  command(kSucceed);
}
