package org.csprop.names;

import java.net.Proxy;
import java.net.URL;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.security.KeyPairGenerator;
import java.time.Instant;
import java.util.List;
import javax.net.ssl.HttpsURLConnection;
import org.csprop.dnssec.device.TrustAnchors;
import org.csprop.dnssec.device.Validator;
import org.csprop.dnssec.testbed.LyingGateway;
import org.csprop.dnssec.testbed.Testbed;
import org.csprop.dnssec.wire.Transport;
import org.csprop.tls.device.PropagatingSocketFactory;
import org.eclipse.paho.client.mqttv3.MqttClient;
import org.eclipse.paho.client.mqttv3.MqttConnectOptions;
import org.eclipse.paho.client.mqttv3.MqttException;
import org.eclipse.paho.client.mqttv3.persist.MemoryPersistence;

/**
 * Connects by HTTPS and MQTT through an honest DNS gateway and then a liar, and prints each
 * outcome.
 */
final class NamedClients {
  private NamedClients() {}

  /** Takes the name, and the two ports. */
  public static void main(String[] args) throws Exception {
    KeyPairGenerator keys = KeyPairGenerator.getInstance("EC");
    keys.initialize(256);
    Testbed zones = new Testbed(keys::generateKeyPair, Instant.now());
    for (Transport gateway :
        List.of(zones.inMemory(), new LyingGateway(zones.inMemory()).inMemory())) {
      Validator validator =
          Validator.through(gateway).anchors(TrustAnchors.of(List.of(zones.anchor()))).build();
      PropagatingSocketFactory factory =
          PropagatingSocketFactory.alone()
              .trust(Path.of("root.pem"))
              .resolver(validator::addresses)
              .build();
      try {
        var connection =
            (HttpsURLConnection)
                new URL("https://" + args[0] + ":" + args[1]).openConnection(Proxy.NO_PROXY);
        connection.setSSLSocketFactory(factory);
        connection.setRequestProperty("Connection", "close");
        System.out.println(connection.getResponseCode());
      } catch (UnknownHostException e) {
        System.out.println(e);
      }
      MqttConnectOptions options = new MqttConnectOptions();
      options.setSocketFactory(factory);
      try (MqttClient client =
          new MqttClient("ssl://" + args[0] + ":" + args[2], "sensor", new MemoryPersistence())) {
        client.connect(options);
        client.disconnect();
        System.out.println("connected");
      } catch (MqttException e) {
        System.out.println(e.getCause());
      }
    }
  }
}
