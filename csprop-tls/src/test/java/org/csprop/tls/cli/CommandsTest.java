package org.csprop.tls.cli;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.csprop.ops.Addresses;
import org.csprop.testkit.Daemon;
import org.csprop.testkit.Listener;
import org.csprop.testkit.Run;
import org.csprop.tls.fixture.Kind;
import org.csprop.tls.fixture.Loopback;
import org.csprop.tls.fixture.Pki;
import org.csprop.tls.fixture.RealServer;
import org.csprop.tls.fixture.ScriptedOrigin;
import org.csprop.tls.gateway.GatewayServer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(120)
class CommandsTest {
  private static final Pki PKI = Pki.of(65541);

  @TempDir Path dir;
  @AutoClose private final GatewayServer gateway = Loopback.gateway().roots(PKI.roots()).build();
  private String address;

  @BeforeEach
  void start() throws Exception {
    address = Addresses.format(gateway.listen(Loopback.ANY_PORT));
    PKI.saveIn(dir);
  }

  @Test
  void getPrintsOneLineOfJson() throws Exception {
    try (ScriptedOrigin origin = new ScriptedOrigin(PKI.server())) {
      assertThat(get(origin.port(), Kind.RSA.option, "--relay").ok().out())
          .isEqualToNormalizingNewlines(
              """
              {"status":200,"protocol":"TLSv1.2","cipherSuite":"TLS_RSA_WITH_AES_128_GCM_SHA256",\
              "checks":{"witness":2,"paper":0,"full":0},"encryption":"propagated",\
              "gatewayRoundTrips":1}
              """);
    }
  }

  @Test
  void getReadsAConfigFile() throws Exception {
    Path config =
        Files.writeString(
            dir.resolve("get.conf"),
            "\ufeff# Mine\r\n\r\nGateway = "
                + address
                + "\r\ncacert = root.pem\r\ncheck = Paper\r\njson\r\n");
    try (ScriptedOrigin origin = new ScriptedOrigin(PKI.server())) {
      assertThat(run("get", "https://localhost:" + origin.port(), "--config", config).ok().out())
          .contains("\"paper\":3");
    }
  }

  @Test
  void getTakesSeveralGateways() throws Exception {
    String live = address;
    address = "127.0.0.1:" + Daemon.freePort();
    try (ScriptedOrigin origin = new ScriptedOrigin(PKI.server())) {
      assertThat(get(origin.port(), "--gateway", live, "--require-proofs").ok().out())
          .contains("\"witness\":3", "\"gatewayRoundTrips\":2");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "'HTTP/1.0 404 Not Found|Content-Length: 2||no', 0, '\"status\":404'",
    "'HTTP/1.0 302 Found|Location: https://localhost:1/||', 0, '\"status\":302'",
    "'HTTP/1.1 200 OK|Content-Length: 9||cut', 18, 3 of 9 bytes",
    "'HTTP/1.1 200 OK|Transfer-Encoding: chunked||9|cut', 18, cut short",
    "'HTTP/1.1 200 OK|Transfer-Encoding: chunked||3|cut|', 18, cut short",
    "'HTTP/1.1 200 OK|Transfer-Encoding: chunked||xyz|cut|0||', 56, chunk",
    "'', 52, empty",
    "HTTP, 56, head",
    "'SSH-2.0-OpenSSH||', 56, HTTP"
  })
  void getJudgesTheReply(String reply, int exit, String text) throws Exception {
    try (ScriptedOrigin origin =
        new ScriptedOrigin(PKI.server(), ScriptedOrigin.replying(reply.replace("|", "\r\n")))) {
      Run run = get(origin.port());
      assertThat(run.exit()).as(run.err()).isEqualTo(exit);
      assertThat(run.out() + run.err()).containsIgnoringCase(text).hasLineCount(1);
    }
  }

  @Test
  void aBodyCutByTheNetworkIsNotTakenAsWhole() throws Exception {
    ScriptedOrigin.Application hangUp =
        tls -> {
          ScriptedOrigin.readHead(tls);
          tls.getOutputStream().write("HTTP/1.0 200 OK\r\n\r\npay 1".getBytes(US_ASCII));
        };
    try (ScriptedOrigin origin = new ScriptedOrigin(PKI.server(), hangUp)) {
      assertFails(get(origin.port(), "--relay"), 56, "close_notify");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "'', 52, empty",
    "'HTTP/1.1 200 OK|Content-Length: 9||cut', 18, cut short",
    "'HTTP/1.1 200 OK|Transfer-Encoding: chunked||9|cut', 18, cut short"
  })
  void soItDoesWithNoCloseNotifyAndAsksOnlyOnce(String reply, int exit, String text)
      throws Exception {
    AtomicInteger requests = new AtomicInteger();
    ScriptedOrigin.Application hangUp =
        tls -> {
          ScriptedOrigin.readHead(tls);
          requests.incrementAndGet();
          tls.getOutputStream().write(reply.replace("|", "\r\n").getBytes(US_ASCII));
        };
    try (ScriptedOrigin origin = new ScriptedOrigin(PKI.server(), hangUp)) {
      assertFails(get(origin.port()), exit, text);
    }
    assertThat(requests).hasValue(1);
  }

  @Test
  void aPasswordInTheUrlIsSentAndNeverPrinted() throws Exception {
    Files.writeString(dir.resolve("users"), "ann:{PLAIN}p@ss+w\u00f6rd\nbob:{PLAIN}\n");
    Files.writeString(dir.resolve("page"), "private");
    try (RealServer nginx =
        RealServer.nginx(dir, "server", "auth_basic x; auth_basic_user_file users;")) {
      Map.of("ann:p%40ss+w%C3%B6rd@", 200, "bob@", 200, "ann:wrong@", 401, "", 401)
          .forEach(
              (user, status) -> {
                String url = "https://" + user + "localhost:" + nginx.port() + "/page";
                Run run =
                    run(
                        "get",
                        url,
                        "--json",
                        "--gateway",
                        address,
                        "--cacert",
                        dir.resolve("root.pem"));
                assertThat(run.ok().out()).contains("\"status\":" + status);
              });
    }
    for (String url :
        List.of(
            "https://ann:secret@localhost:1/",
            "https://ann:secret word@localhost/",
            "https://ann:secret/word@localhost/",
            "ann:secret@localhost")) {
      assertThat(run("get", url, "--gateway", address).err())
          .contains("localhost")
          .doesNotContain("secret");
    }
  }

  @Test
  void norIsOneOnAMistypedLine() throws Exception {
    Path config = Files.writeString(dir.resolve("get.conf"), "pass secret\n");
    assertThat(get(1, "--config", config).err()).contains("line 1").doesNotContain("secret");
  }

  @Test
  void getUsesCurlsExitCodes() throws Exception {
    assertFails(run("get", "https://127.0.0.2/", "--relay", "--gateway", address), 6, "resolve");
    assertFails(get(Daemon.freePort()), 7, "cannot connect");
    assertFails(get(Daemon.freePort(), "--relay"), 7, "the gateway refused");
    try (Listener silent = new Listener(socket -> socket.getInputStream().readAllBytes());
        Listener plain = new Listener(socket -> socket.getOutputStream().write(new byte[99]));
        ScriptedOrigin origin = new ScriptedOrigin(PKI.server())) {
      assertFails(get(silent.port(), "--timeout=1"), 28, "timed out");
      assertFails(get(plain.port()), 35, "speak TLS");
      assertFails(get(origin.port(), "--min-exponent=99999", "--require-proofs"), 35, "unproven");
      assertFails(get(origin.port(), "--time=2001-01-01"), 60, "NotBefore");
      String url = "https://localhost:" + origin.port();
      assertFails(run("get", url, "--gateway", address), 60, "trusted root");
    }
  }

  @Test
  void mistakesGetOneLine() {
    Path key = dir.resolve("root.key");
    run("get", "http://localhost/", "--gateway", address).isMistake("not an https URL");
    run("get", "https://localhost:99999/", "--gateway", address).isMistake("not an https URL");
    run("get", "https://localhost/").isMistake("--gateway");
    get(1, "--tls=1.1").isMistake("1.2 or 1.3");
    get(1, "--tls=1.3", "--rsa-key-exchange").isMistake("no RSA key exchange");
    get(1, "--check=full", "--require-proofs").isMistake("takes no proofs");
    get(1, "--key", key).isMistake("needs --cert");
    get(1, "--cert", dir.resolve("server.pem"), "--key", key).isMistake("client's key");
    run("gateway", "--allow-destination", "lan").isMistake("not a network");
    run("gateway", "--rate-limit=-1").isMistake("negative");
    run("gateway", "--rate-exempt", "lan").isMistake("not a network");
    run("gateway", "--listen", address).isMistake("cannot listen");
    run("gateway", "--cacert", dir.resolve("none")).isMistake("does not exist");
    run("testbed", "--cert", dir.resolve("server.pem"), "--key", key).isMistake("not the key");
    run("ca", "--dir", dir, "../up").isMistake("not a name");
    run("ca", "--dir", dir, "CA").isMistake("CA's own file");
    run("ca", "--dir", dir, "--bits=512", "a").isMistake("2048");
    assertThat(dir.resolve("ca.key")).doesNotExist();
  }

  @Test
  void nginxServesWhatCaIssues() throws Exception {
    Path pki = dir.resolve("new pki");
    run("ca", "--dir", pki, "LocalHost", "127.0.0.1").ok();
    byte[] authority = Files.readAllBytes(pki.resolve("ca.key"));
    run("ca", "--dir", pki, "--client", "sensor").ok();
    run("ca", "--dir", pki, "localhost").isMistake("never overwritten");
    assertThat(pki.resolve("ca.key")).hasBinaryContent(authority);
    assertThat(Files.getPosixFilePermissions(pki.resolve("localhost.key")))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    Run.program(pki, "openssl", "verify", "-x509_strict", "-CAfile", "ca.pem", "localhost.pem")
        .ok();

    String mutual = "ssl_client_certificate ca.pem; ssl_verify_client on;";
    try (RealServer nginx = RealServer.nginx(pki, "localhost", mutual)) {
      Run run =
          run(
              List.of("get", "https://127.0.0.1:" + nginx.port(), "--gateway", address, "--json"),
              List.of("--cacert", pki.resolve("ca.pem"), "--check=paper", "--require-proofs"),
              List.of("--cert", pki.resolve("sensor.pem"), "--key", pki.resolve("sensor.key")));
      assertThat(run.ok().out()).contains("\"status\":200", "\"paper\":2");
    }
  }

  @Test
  void caLeavesAHalfOrMismatchedAuthorityAlone() throws Exception {
    Files.copy(dir.resolve("root.pem"), dir.resolve("ca.pem"));
    run("ca", "--dir", dir, "a").isMistake("ca.key does not exist");
    Files.copy(dir.resolve("rest.key"), dir.resolve("ca.key"));
    run("ca", "--dir", dir, "a").isMistake("is not the key");
    assertThat(dir.resolve("a.key")).doesNotExist();
  }

  private Run get(int port, Object... options) {
    return run(
        List.of("get", "https://localhost:" + port + "/", "--json", "--gateway", address),
        List.of("--gateway-timeout=60", "--cacert", dir.resolve("root.pem")),
        options);
  }

  private static Run run(Object... args) {
    return Run.inProcess(new TlsMain(), args);
  }

  private static void assertFails(Run run, int exit, String cause) {
    assertThat(run.exit()).as(run.err()).isEqualTo(exit);
    assertThat(run.err()).hasLineCount(1).contains(cause).doesNotContain("Exception");
    assertThat(run.out()).isEmpty();
  }
}
