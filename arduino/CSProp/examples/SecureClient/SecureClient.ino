// Opens TLS on an MKR WiFi 1010, with the signatures proven by a gateway that it does not trust:
//
//   java -jar csprop-tls.jar gateway --listen 0.0.0.0:4433 --allow 192.168.1.0/24
//
// Needs the WiFiNINA, ArduinoECCX08 and ArduinoBearSSL (1.7.4 or later) libraries, and a locked
// ECCX08. It trusts ArduinoBearSSL's built-in roots; BearSSLClient's constructor takes others.
#include <ArduinoBearSSL.h>
#include <ArduinoECCX08.h>
#include <CSPropBearSSL.h>
#include <CSPropClient.h>
#include <WiFiNINA.h>

const char kNetwork[] = "your network";
const char kPassword[] = "your password";
const IPAddress kGateway(192, 168, 1, 1);
const char kHost[] = "example.com";
const unsigned long kPrimeLifetime = 60UL * 60 * 1000;

WiFiClient toGateway;
csprop::ClientLink gateway(toGateway, kGateway, 4433);
csprop::Random generator;
csprop::SecretPrime prime;
csprop::TlsProfile profile(gateway, prime, generator);
unsigned long drawnAt;

WiFiClient toOrigin;
BearSSLClient client(toOrigin);

// The chip gives a fixed pattern until it is locked. Locking cannot be undone, so it is not done
// here.
bool entropy(uint8_t* out, size_t size) {
  return ECCX08.begin() == 1 && ECCX08.locked() == 1 && ECCX08.random(out, size) == 1;
}

void drawPrime() {
  if (!generator.seed(entropy).ok() || !prime.draw(generator).ok()) {
    Serial.println("no entropy, so TLS will not start: is the ECCX08 locked?");
  }
  drawnAt = millis();
}

// The time comes by NTP, which the gateway can forge. The profile refuses one before its build.
unsigned long getTime() { return WiFi.getTime(); }

void setup() {
  Serial.begin(115200);
  while (WiFi.begin(kNetwork, kPassword) != WL_CONNECTED || getTime() == 0) {
    delay(5000);
  }
  drawPrime();
  ArduinoBearSSL.onGetTime(getTime);
  client.setProfile(csprop::TlsProfile::apply);
}

void loop() {
  if (millis() - drawnAt > kPrimeLifetime) {
    drawPrime();
  }
  if (client.connect(kHost, 443) == 1) {
    Serial.print("connected; signatures checked by proof: ");
    Serial.println(static_cast<unsigned long>(profile.report().byWitness));
    // From here it is an ordinary Client, for HTTP or MQTT.
  } else {
    Serial.print("no connection; BearSSL's error is ");
    Serial.println(static_cast<unsigned long>(client.errorCode()));
  }
  client.stop();
  delay(60000);
}
