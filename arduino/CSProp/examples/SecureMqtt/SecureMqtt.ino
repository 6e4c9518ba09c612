// Publishes by MQTT from an MKR WiFi 1010. The broker's name is validated with DNSSEC and its
// certificate with TLS, both by proofs from a gateway that the board does not trust:
//
// java -jar csprop-resolver.jar serve --listen 0.0.0.0:53 --upstream 9.9.9.9 --allow 192.168.1.0/24
// java -jar csprop-tls.jar gateway --listen 0.0.0.0:4433 --allow 192.168.1.0/24
//
// Needs the WiFiNINA, ArduinoECCX08, ArduinoBearSSL and ArduinoMqttClient libraries, and a locked
// ECCX08. It trusts ArduinoBearSSL's roots. For your broker's own, include the output of
// `csprop.jar header root.pem --out roots.h`, and give begin() kRoots and kRootsCount.
#include <ArduinoBearSSL.h>
#include <ArduinoECCX08.h>
#include <ArduinoMqttClient.h>
#include <BearSSLTrustAnchors.h>
#include <CSPropSecureClient.h>
#include <WiFiNINA.h>

const char kNetwork[] = "your network";
const char kPassword[] = "your password";
const IPAddress kGateway(192, 168, 1, 1);
const char kBroker[] = "broker.example.com";

WiFiClient toBroker;
WiFiClient toGateway;
uint8_t memory[csprop::kSecureClientMemory];
csprop::SecureClient client(toBroker, toGateway, kGateway, memory);
MqttClient mqtt(client);

// The chip gives a fixed pattern until it is locked, which cannot be undone and is not done here.
bool entropy(uint8_t* out, size_t size) {
  return ECCX08.begin() == 1 && ECCX08.locked() == 1 && ECCX08.random(out, size) == 1;
}

// The time comes by NTP, which the gateway can forge. The client refuses one before its build.
unsigned long getTime() { return WiFi.getTime(); }

void setup() {
  Serial.begin(115200);
  if (!client.begin(entropy, getTime, TAs, TAs_NUM).ok()) {
    Serial.println("no entropy, so nothing will connect: is the ECCX08 locked?");
  }
}

void loop() {
  if (WiFi.status() != WL_CONNECTED) {
    WiFi.begin(kNetwork, kPassword);
  }
  if (mqtt.connected() == 0) {
    const bool isConnected = mqtt.connect(kBroker, 8883) == 1;
    Serial.print(client.message());
    Serial.println(isConnected ? "" : "; no MQTT session");
  }
  if (mqtt.connected() != 0) {
    mqtt.beginMessage("csprop/uptime");
    mqtt.print(millis() / 1000);
    mqtt.endMessage();
    mqtt.poll();
  }
  delay(10000);
}
