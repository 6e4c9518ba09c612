package org.csprop.tls.device;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.Provider;
import java.security.Security;
import java.security.cert.X509Certificate;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.X509KeyManager;
import org.csprop.testkit.Run;
import org.csprop.tls.fixture.EngineClient;
import org.csprop.tls.fixture.Kind;
import org.csprop.tls.fixture.Loopback;
import org.csprop.tls.fixture.Pki;
import org.csprop.tls.fixture.RealServer;
import org.csprop.tls.testbed.Identity;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The device's own key: in software, in a token, or chosen by a key manager. */
@Timeout(120)
class ClientKeysTest {
  private static final Pki PKI = Pki.of(65541);
  private static final char[] PIN = "1234".toCharArray();

  @TempDir Path dir;

  @BeforeEach
  void save() throws Exception {
    PKI.saveIn(dir);
  }

  @ParameterizedTest
  @CsvSource({
    "ECDHE, secp384r1, ECDSA+SHA256",
    "ECDHE, secp256r1, ECDSA+SHA512",
    "ECDHE, rsa, RSA+SHA384",
    "ECDHE, rsa, RSA+SHA512",
    "ECDHE, Ed25519, ed25519",
    "TLS13, Ed25519, ed25519",
    "TLS13, secp521r1, ECDSA+SHA512"
  })
  void aKeySignsByWhateverSchemeTheOriginTakes(Kind kind, String type, String scheme)
      throws Exception {
    Identity client = PKI.client(key(type));
    try (RealServer server = demanding("-Verify", scheme)) {
      assertThat(page(alone(kind).clientCertificate(client.chain(), client.key()), server))
          .contains("CN=sensor");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "TLS13, secp384r1, ECDSA+SHA256",
    "TLS13, rsa, RSA+SHA256:ed25519",
    "ECDHE, secp256r1, RSA+SHA256"
  })
  void withNoUsableKeyTheOriginDecides(Kind kind, String type, String scheme) throws Exception {
    Identity client = PKI.client(key(type));
    var device = alone(kind).clientCertificate(client.chain(), client.key());
    try (RealServer lenient = demanding("-verify", scheme);
        RealServer strict = demanding("-Verify", scheme)) {
      assertThat(page(device, lenient)).contains("no client certificate available");
      assertThatThrownBy(() -> page(device, strict))
          .hasMessageContaining("takes no signature that the client's key can make");
      assertThatThrownBy(() -> page(alone(kind), strict))
          .hasMessageContaining("asked for a client certificate, and none is set");
    }
  }

  @Test
  void keysThatCannotLeaveSoftHsmSign() throws Exception {
    Provider token = softHsm();
    try {
      KeyStore store = KeyStore.getInstance("PKCS11", token);
      store.load(null, PIN);
      for (String algorithm : List.of("RSA", "EC")) {
        KeyPairGenerator generator = KeyPairGenerator.getInstance(algorithm, token);
        generator.initialize(algorithm.equals("RSA") ? 2048 : 256);
        Identity client = PKI.client(generator.generateKeyPair());
        assertThat(client.key().getEncoded()).isNull();
        store.setKeyEntry(
            algorithm, client.key(), null, client.chain().toArray(X509Certificate[]::new));

        String schemes =
            algorithm.equals("RSA") ? "rsa_pss_rsae_sha256:RSA+SHA256" : "ECDSA+SHA256";
        try (RealServer server = demanding("-Verify", schemes)) {
          assertThatThrownBy(
                  () -> alone(Kind.TLS13).clientCertificate(PKI.server().chain(), client.key()))
              .hasMessageContaining("Security.addProvider");
          for (Kind kind : List.of(Kind.TLS13, Kind.ECDHE)) {
            assertThat(page(alone(kind).clientCertificate(client.chain(), client.key()), server))
                .contains("CN=sensor");
            var managed = alone(kind).clientCertificate(manager(store));
            assertThat(page(managed, server)).contains("CN=sensor");
            assertThat(
                    EngineClient.NETTY.get(managed.build().sslContext(), server.port(), "/").get())
                .contains("CN=sensor");
          }
        }
      }
      try (RealServer server = demanding("-Verify", "RSA+SHA384")) {
        assertThat(page(alone(Kind.ECDHE).clientCertificate(manager(store)), server))
            .contains("CN=sensor");
      }
    } finally {
      Security.removeProvider(token.getName());
    }
  }

  @Test
  void aKeyManagerIsToldTheIssuersThatTheOriginTakes() throws Exception {
    KeyStore store = KeyStore.getInstance("JKS");
    store.load(null, null);
    Identity elsewhere = Pki.ISSUER.authority("elsewhere", Pki.ec("secp256r1"), null);
    Identity stranger = Pki.ISSUER.client(List.of("stranger"), Pki.ec("secp256r1"), elsewhere);
    store.setKeyEntry("a", stranger.key(), PIN, stranger.chain().toArray(X509Certificate[]::new));
    try (RealServer server = demanding("-Verify", "ECDSA+SHA256:ed25519")) {
      assertThatThrownBy(() -> page(alone(Kind.TLS13).clientCertificate(manager(store)), server))
          .hasMessageContaining("the key manager has none");
      Identity client = PKI.client(key("Ed25519"));
      store.setKeyEntry("b", client.key(), PIN, client.chain().toArray(X509Certificate[]::new));
      assertThat(page(alone(Kind.TLS13).clientCertificate(manager(store)), server))
          .contains("CN=sensor");
    }
  }

  /** The build names the configuration, since the library reads it from the environment. */
  private Provider softHsm() throws Exception {
    Files.writeString(
        Path.of(System.getenv("SOFTHSM2_CONF")),
        "directories.tokendir = " + Files.createDirectory(dir.resolve("tokens")) + "\n");
    Run.program(
            dir,
            "softhsm2-util",
            (Object[]) "--init-token --free --label device --pin 1234 --so-pin 5678".split(" "))
        .ok();
    Provider token =
        Security.getProvider("SunPKCS11")
            .configure(
                """
                --name = SoftHSM
                library = /usr/lib/softhsm/libsofthsm2.so
                attributes(generate, CKO_PRIVATE_KEY, *) = {
                  CKA_TOKEN = true
                  CKA_SENSITIVE = true
                  CKA_EXTRACTABLE = false
                }
                """);
    Security.addProvider(token);
    return token;
  }

  private static X509KeyManager manager(KeyStore store) throws Exception {
    KeyManagerFactory factory = KeyManagerFactory.getInstance("PKIX");
    factory.init(store, PIN);
    return (X509KeyManager) factory.getKeyManagers()[0];
  }

  private RealServer demanding(String how, String schemes) throws Exception {
    return RealServer.openssl(
        dir, how, 3, "-verify_return_error", "-CAfile", "root.pem", "-client_sigalgs", schemes);
  }

  private static PropagatingSocketFactory.Builder alone(Kind kind) {
    return PropagatingSocketFactory.alone().trust(PKI.roots()).protocols(kind.protocol);
  }

  /** OpenSSL's page shows the certificate that it was sent. */
  private static String page(PropagatingSocketFactory.Builder device, RealServer server)
      throws Exception {
    try (PropagatingSocketFactory factory = device.build();
        Socket socket = factory.createSocket("localhost", server.port())) {
      Loopback.request(socket);
      return new String(socket.getInputStream().readAllBytes(), US_ASCII);
    }
  }

  private static KeyPair key(String type) throws Exception {
    return switch (type) {
      case "rsa" -> Pki.rsa("client", 65537);
      case "Ed25519" -> KeyPairGenerator.getInstance(type).generateKeyPair();
      default -> Pki.ec(type);
    };
  }
}
