// Fetches a page by HTTPS on an MKR WiFi 1010. The name is validated with DNSSEC and the
// certificate with TLS, both by proofs from a gateway that the board does not trust:
//
// java -jar csprop-resolver.jar serve --listen 0.0.0.0:53 --upstream 9.9.9.9 --allow 192.168.1.0/24
// java -jar csprop-tls.jar gateway --listen 0.0.0.0:4433 --allow 192.168.1.0/24
//
// Needs the WiFiNINA, ArduinoECCX08 and ArduinoBearSSL libraries, and a locked ECCX08. It trusts
// ArduinoBearSSL's roots; `csprop.jar header` writes others.
#include <ArduinoBearSSL.h>
#include <ArduinoECCX08.h>
#include <BearSSLTrustAnchors.h>
#include <CSPropSecureClient.h>
#include <WiFiNINA.h>

const char kNetwork[] = "your network";
const char kPassword[] = "your password";
const IPAddress kGateway(192, 168, 1, 1);
const char kHost[] = "www.example.com";

WiFiClient toOrigin;
WiFiClient toGateway;
uint8_t memory[csprop::kSecureClientMemory];
csprop::SecureClient client(toOrigin, toGateway, kGateway, memory);

// The chip gives a fixed pattern until it is locked, which cannot be undone and is not done here.
bool entropy(uint8_t* out, size_t size) {
  return ECCX08.begin() == 1 && ECCX08.locked() == 1 && ECCX08.random(out, size) == 1;
}

// The time comes by NTP, which the gateway can forge. The client refuses one before its build.
unsigned long getTime() { return WiFi.getTime(); }

void printStatusLine() {
  const unsigned long start = millis();
  for (int next = 0; next != '\n' && client.connected() != 0 && millis() - start < 10000;) {
    next = client.read();
    if (next >= 0) {
      Serial.write(static_cast<uint8_t>(next));
    }
  }
}

void setup() {
  Serial.begin(115200);
  while (WiFi.begin(kNetwork, kPassword) != WL_CONNECTED || getTime() == 0) {
    delay(5000);
  }
  if (!client.begin(entropy, getTime, TAs, TAs_NUM).ok()) {
    Serial.println("no entropy, so nothing will connect: is the ECCX08 locked?");
  }
}

void loop() {
  if (client.connect(kHost, 443) == 1) {
    Serial.print("connected; signatures checked by proof: ");
    Serial.println(static_cast<unsigned long>(client.profile().report().byWitness));
    client.print("GET / HTTP/1.0\r\nHost: ");
    client.print(kHost);
    client.print("\r\n\r\n");
    printStatusLine();
  } else {
    Serial.println(client.message());
  }
  client.stop();
  delay(60000);
}
