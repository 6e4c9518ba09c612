// Seals a reading to a server once a minute, with no certificate and no gateway, on a Mega 2560 or
// an MKR WiFi 1010. Make the keys, and write node.h into this sketch's folder:
//
//   java -jar csprop.jar aq authority --out ca.key --public-out ca.pub
//   java -jar csprop.jar aq issue --authority ca.key --name sensor --out sensor.key
//       --public-out sensor.pub
//   java -jar csprop.jar aq issue --authority ca.key --name server --out server.key
//       --public-out server.pub
//   java -jar csprop.jar aq table --key sensor.key --to server --out sensor.table
//   java -jar csprop.jar aq header --key sensor.key --to server --table sensor.table --out node.h
//
// node.h is the sensor's secret key, and so is the firmware. To open a line that Serial shows:
//
//   echo A9010801... | xxd -r -p > reading.sealed
//   java -jar csprop.jar aq open --key server.key --from sensor --out reading.txt reading.sealed
//
// Whoever records a line can send it again. Where that matters, put the time or a count in it.
// On an MKR WiFi 1010, install the ArduinoECCX08 library first.
#include <CSPropAq.h>

#if __has_include("node.h")
#include "node.h"
#else
const csprop::AqNode kNode = {};
#endif

#ifdef ARDUINO_SAMD_MKRWIFI1010
#include <ArduinoECCX08.h>

// The chip gives a fixed pattern until it is locked. Locking cannot be undone, so it is not done
// here.
bool entropy(uint8_t* out, size_t size) {
  return ECCX08.begin() == 1 && ECCX08.locked() == 1 && ECCX08.random(out, size) == 1;
}

csprop::Random freshness;

bool isFresh() { return freshness.isSeeded() || freshness.seed(entropy).ok(); }
#else
#include <EEPROM.h>

// A Mega has no random generator, so it counts its starts in the first 16 bytes of its EEPROM.
uint8_t readEeprom(size_t address) { return EEPROM.read(address); }
void writeEeprom(size_t address, uint8_t value) { EEPROM.write(address, value); }

csprop::AqCounter freshness(readEeprom, writeEeprom, 0);

bool isFresh() { return true; }
#endif

csprop::AqPairing server;
csprop::AqStatus paired = csprop::AqStatus::kNoKey;

void printHex(csprop::Bytes bytes) {
  const char* digits = "0123456789ABCDEF";
  for (size_t i = 0; i < bytes.size; i++) {
    const char pair[] = {digits[bytes.data[i] >> 4], digits[bytes.data[i] & 15], 0};
    Serial.print(pair);
  }
  Serial.println("");
}

csprop::AqStatus report() {
  if (!isFresh()) {
    return csprop::AqStatus::kNoEntropy;
  }
  uint8_t reading[] = {'A', '0', '=', 0, 0, 0, 0, '\n'};
  for (int i = 6, level = analogRead(A0); i > 2; i--, level /= 10) {
    reading[i] = static_cast<uint8_t>('0' + level % 10);
  }
  uint8_t sealed[sizeof reading + csprop::kSigncryptionOverhead];
  const csprop::AqStatus status = signcrypt(sealed, server, reading, freshness);
  if (status.ok()) {
    printHex(sealed);
  }
  return status;
}

void setup() {
  Serial.begin(115200);
  while (!Serial && millis() < 10000) {
  }
  paired = server.begin(kNode);  // Checks the key, which takes a Mega four seconds.
}

void loop() {
  const csprop::AqStatus status = paired.ok() ? report() : paired;
  if (status.code() == csprop::AqStatus::kNoKey) {
    Serial.println(F("no key: write node.h, as the top of this sketch says"));
  } else if (!status.ok()) {
    Serial.print(F("not sealed: "));
    Serial.println(status.message());
  }
  delay(60000);
}
