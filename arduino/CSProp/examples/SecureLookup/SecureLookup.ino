// Resolves a name with DNSSEC on an MKR WiFi 1010, through a gateway that it does not trust:
//
// java -jar csprop-resolver.jar serve --listen 0.0.0.0:53 --upstream 9.9.9.9 --allow 192.168.1.0/24
//
// Needs the WiFiNINA and ArduinoECCX08 libraries.
#include <ArduinoECCX08.h>
#include <CSPropClient.h>
#include <WiFiNINA.h>

const char kNetwork[] = "your network";
const char kPassword[] = "your password";
const IPAddress kGateway(192, 168, 1, 1);
const char kHost[] = "www.example.com";
const unsigned long kPrimeLifetime = 60UL * 60 * 1000;

WiFiClient client;
csprop::ClientLink gateway(client, kGateway, 53);
uint8_t memory[8 * 1024];
csprop::DnsValidator validator(gateway, memory);
csprop::Random generator;
csprop::SecretPrime prime;
unsigned long drawnAt;

// The chip gives a fixed pattern until it is locked. Locking cannot be undone, so it is not done
// here.
bool entropy(uint8_t* out, size_t size) {
  return ECCX08.begin() == 1 && ECCX08.locked() == 1 && ECCX08.random(out, size) == 1;
}

void drawPrime() {
  if (!generator.seed(entropy).ok() || !prime.draw(generator).ok()) {
    Serial.println("no entropy: checking RSA with no secret, which is slower");
  }
  drawnAt = millis();
}

void setup() {
  Serial.begin(115200);
  while (WiFi.begin(kNetwork, kPassword) != WL_CONNECTED || WiFi.getTime() == 0) {
    delay(5000);
  }
  drawPrime();
  validator.usePrime(prime);
}

void loop() {
  if (millis() - drawnAt > kPrimeLifetime) {
    drawPrime();
  }
  // The time comes by NTP, which the gateway can forge. The validator refuses one before its build.
  const auto now = static_cast<uint32_t>(WiFi.getTime());
  const csprop::DnsResult result = validator.lookup(kHost, csprop::kTypeA, now);
  Serial.println(result.message());

  const csprop::Bytes address = result.answer(0);
  if (result.verdict() == csprop::DnsVerdict::kSecure && address.size == 4) {
    for (size_t i = 0; i < address.size; i++) {
      Serial.print(static_cast<unsigned long>(address.data[i]));
      Serial.print(i < 3 ? "." : "\r\n");
    }
  }
  delay(60000);
}
