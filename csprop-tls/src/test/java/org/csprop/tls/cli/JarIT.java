package org.csprop.tls.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.DigestOutputStream;
import java.security.KeyStore;
import java.security.MessageDigest;
import java.util.List;
import java.util.Random;
import org.csprop.testkit.Bytecode;
import org.csprop.testkit.Daemon;
import org.csprop.testkit.Needs;
import org.csprop.testkit.Run;
import org.csprop.tls.fixture.Pki;
import org.csprop.tls.fixture.RealServer;
import org.csprop.tls.fixture.ScriptedOrigin;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(300)
class JarIT {
  private static final Path JAR = Path.of("target", "csprop-tls.jar").toAbsolutePath();
  private static final List<String> SMALL_JVM = List.of("-Xmx24m", "-XX:MaxDirectMemorySize=16m");

  @TempDir Path dir;

  @Test
  void isJava11() throws IOException {
    Bytecode.assertJava11("csprop-tls.jar");
  }

  /** Without backpressure, the gateway would run out of memory while the device stalls. */
  @Test
  void aHundredMegabytesPassTheRelayInSmallHeaps() throws Exception {
    Pki.of(65537).saveIn(dir);
    MessageDigest sent = MessageDigest.getInstance("SHA-256");
    try (OutputStream out =
        new DigestOutputStream(Files.newOutputStream(dir.resolve("big")), sent)) {
      Random random = new Random(1);
      byte[] block = new byte[1 << 20];
      for (int i = 0; i < 100; i++) {
        random.nextBytes(block);
        out.write(block);
      }
    }
    String address = "127.0.0.1:" + Daemon.freePort();
    List<String> serve =
        List.of("gateway", "--listen", address, "--allow-destination", "127.0.0.1");
    try (RealServer nginx = RealServer.nginx(dir, "server", "");
        Daemon gateway =
            new Daemon(
                dir,
                log -> log.contains("listening on"),
                Run.java(),
                SMALL_JVM,
                "-jar",
                JAR,
                serve)) {
      String url = "https://127.0.0.1:" + nginx.port() + "/big";
      Process get =
          Run.builder(
                  dir,
                  Run.java(),
                  SMALL_JVM,
                  "-jar",
                  JAR,
                  "get",
                  url,
                  "--relay",
                  "--cacert=root.pem",
                  "--gateway",
                  address)
              .redirectError(dir.resolve("get.log").toFile())
              .start();
      MessageDigest received = MessageDigest.getInstance("SHA-256");
      try (InputStream in = new DigestInputStream(get.getInputStream(), received)) {
        in.readNBytes(1);
        Thread.sleep(2000);
        in.transferTo(OutputStream.nullOutputStream());
        assertThat(get.waitFor()).as(Files.readString(dir.resolve("get.log"))).isZero();
      } finally {
        get.destroyForcibly();
      }
      assertThat(received.digest()).isEqualTo(sent.digest());
    }
  }

  @Test
  void theJvmsTrustStoreIsTheDefaultAndAFallbackIsWarnedOf() throws Exception {
    Pki pki = Pki.of(65537);
    KeyStore store = KeyStore.getInstance("JKS");
    store.load(null, null);
    store.setCertificateEntry("root", pki.root().certificate());
    try (OutputStream out = Files.newOutputStream(dir.resolve("trust.jks"))) {
      store.store(out, new char[0]);
    }
    try (ScriptedOrigin origin = new ScriptedOrigin(pki.server())) {
      Run run =
          Run.program(
              dir,
              Run.java(),
              List.of("-Djavax.net.ssl.trustStore=trust.jks", "-jar", JAR),
              List.of("get", "https://localhost:" + origin.port()),
              List.of("--gateway", "127.0.0.1:" + Daemon.freePort()));
      assertThat(run.ok().out()).isEqualTo("hello");
      assertThat(run.err()).contains("verified in full", "Connection refused");
    }
  }

  @Test
  void ed25519SignsChainsCrlsAndClientsOnJava11() throws Exception {
    String script =
        """
        make() { name=$1; shift; openssl req -x509 -newkey ed25519 -noenc -keyout $name.key -out $name.pem -subj /CN=$name "$@"; }
        make rest
        mkdir other; cd other; make rest; cd ..
        make server -CA rest.pem -CAkey rest.key -addext subjectAltName=DNS:localhost
        make client -CA rest.pem -CAkey rest.key
        openssl pkcs12 -export -in client.pem -inkey client.key -out client.p12 -passout pass:four
        touch index
        printf '[ca]\\ndefault_ca=ca\\ndatabase=index\\ndefault_crl_days=1\\ndefault_md=default\\n' >ca.cnf
        ca() { openssl ca -config ca.cnf -cert rest.pem -keyfile rest.key "$@"; }
        ca -gencrl -out clean.crl
        ca -revoke server.pem
        ca -gencrl -out listing.crl
        """;
    Needs.program("openssl");
    Run.program(dir, "sh", "-ec", script).ok();
    try (RealServer server =
        RealServer.openssl(dir, "-Verify", 1, "-verify_return_error", "-CAfile", "rest.pem")) {
      List<Object> get =
          List.of(
              "-jar",
              JAR,
              "get",
              "https://localhost:" + server.port(),
              "--json",
              "--gateway=127.0.0.1:1",
              "--cert=client.p12:four");
      String java = Needs.java11().resolve("bin/java").toString();
      assertThat(Run.program(dir, java, get, "--cacert=rest.pem", "--crl=clean.crl").ok().out())
          .contains("\"full\":2");
      assertThat(Run.program(dir, java, get, "--cacert=rest.pem", "--crl=listing.crl").err())
          .contains("was revoked");
      assertThat(Run.program(dir, java, get, "--cacert=other/rest.pem").exit()).isEqualTo(60);
    }
  }

  @Test
  void anUnreachableNetworkIsCurls7() {
    Needs.namespaces();
    List<Object> withNoRoutes = List.of("--net", "--map-root-user", Run.java(), "-jar", JAR);
    for (String command :
        List.of("get https://192.0.2.1/ --gateway=127.0.0.1:1", "lake connect 192.0.2.1:4434")) {
      Run run = Run.program(dir, "unshare", withNoRoutes, command.split(" "));
      assertThat(run.exit()).as(run.err()).isEqualTo(7);
    }
  }
}
