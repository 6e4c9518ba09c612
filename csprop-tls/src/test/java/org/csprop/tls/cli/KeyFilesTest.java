package org.csprop.tls.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.util.List;
import org.csprop.testkit.Run;
import org.csprop.tls.fixture.Pki;
import org.csprop.tls.fixture.RealServer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The files that get takes, as OpenSSL and our own CA write them. */
@Timeout(120)
class KeyFilesTest {
  private static final Pki PKI = Pki.of(65541);
  private static final String PASSWORD = "p//a:ss/";

  @TempDir Path dir;

  @ParameterizedTest
  @CsvSource({
    "ec, pkey -in c.key -aes256",
    "rsa, pkey -in c.key -aes128 -traditional",
    "ec, pkey -in c.key -des3 -traditional",
    "ed, pkcs8 -topk8 -in c.key -v2 des3",
    "ec, pkcs8 -topk8 -in c.key -scrypt -outform der",
    "rsa, pkcs8 -topk8 -in c.key -v1 PBE-SHA1-3DES",
    "rsa, pkcs12 -export -in c.pem -inkey c.key",
    "ed, pkcs12 -export -in c.pem -inkey c.key",
    "ec, pkcs12 -export -in c.pem -inkey c.key -legacy"
  })
  void aLockedKeyOpensWithItsPasswordAlone(String type, String command) throws Exception {
    lock(type, command, PASSWORD);
    Path locked = dir.resolve("locked");
    boolean isBundle = command.startsWith("pkcs12");
    Path cert = isBundle ? locked : dir.resolve("c.pem");
    List<Object> key = isBundle ? List.of("--cert-type", "P12") : List.of("--key", locked);
    try (RealServer server = demanding()) {
      get(server, "--cert", cert, key, "--pass", PASSWORD).ok();
      get(server, "--cert", cert + ":" + PASSWORD, key).ok();
      String line = "cert = " + cert.getFileName() + ":" + PASSWORD;
      get(server, "--config", Files.writeString(dir.resolve("get.conf"), line), key).ok();
      get(server, "--cert", cert, key).isMistake("is encrypted", "--pass");
      get(server, "--cert", cert + ":other", key).isMistake("is wrong");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "pkcs12 -export -in c.pem -inkey c.key,''",
    "pkcs12 -export -in c.pem -inkey c.key,gr\u00fcn",
    "pkey -in c.key -aes256,gr\u00fcn"
  })
  void aPasswordMayBeEmptyOrOutsideAsciiAndStandInAConfigFile(String command, String password)
      throws Exception {
    lock("ec", command, password);
    String files = command.startsWith("pkey") ? "cert = c.pem\nkey = locked\n" : "cert = locked\n";
    Path config =
        Files.writeString(
            dir.resolve("get.conf"), files + (password.isEmpty() ? "" : "pass = " + password));
    try (RealServer server = demanding()) {
      get(server, "--config", config).ok();
      get(server, "--config", config, "--cert-type=DER").isMistake("not DER");
    }
  }

  @Test
  void aPasswordIsFoundAfterAOneLetterNameInADirectoryWithAColon() throws Exception {
    lock("ec", "pkcs12 -export -in c.pem -inkey c.key", PASSWORD);
    Path folder = Files.createDirectory(dir.resolve("a:b"));
    Files.move(dir.resolve("locked"), folder.resolve("c"));
    Path config = Files.writeString(folder.resolve("get.conf"), "cert = c:" + PASSWORD);
    try (RealServer server = demanding()) {
      get(server, "--config", config).ok();
    }
  }

  /** No path has a NUL. In the C locale, none has a letter outside ASCII either. */
  @Test
  void aPasswordThatNoPathCouldHoldIsNotShown() throws Exception {
    lock("ec", "pkcs12 -export -in c.pem -inkey c.key", PASSWORD);
    try (RealServer server = demanding()) {
      assertThat(get(server, "--cert", dir.resolve("locked") + ":secret\0").err())
          .contains("is wrong")
          .doesNotContain("secret");
      assertThat(get(server, "--cert", "lo\0cked:secret").err())
          .contains("not a path")
          .doesNotContain("secret");
    }
  }

  @Test
  void whatTheCaRevokesIsRefusedByGetAndByOpenssl() throws Exception {
    Path ca = dir.resolve("pki");
    run("ca", "--dir", ca, "localhost").ok();
    run("ca", "--dir", ca, "other").ok();
    Path crl = ca.resolve("ca.crl");
    try (RealServer server = RealServer.nginx(ca, "localhost", "")) {
      List<Object> get = List.of(fetch(server), "--cacert", ca.resolve("ca.pem"), "--crl", crl);
      run(get).isMistake("does not exist");
      run("revoke", "--dir", ca).ok();
      run(get).ok();
      StringBuilder several = new StringBuilder();
      for (String name : List.of("other.pem", "localhost.pem", "ca.pem")) {
        several.append(Files.readString(ca.resolve(name)));
      }
      run("revoke", "--dir", ca, Files.writeString(dir.resolve("several"), several)).ok();
      run("revoke", "--dir", ca, ca.resolve("other.pem")).ok();
      assertThat(run(get))
          .satisfies(
              refused -> {
                assertThat(refused.exit()).isEqualTo(60);
                assertThat(refused.err()).contains("was revoked");
              });
    }
    String verify = "verify -crl_check -CAfile ca.pem -CRLfile ca.crl localhost.pem";
    assertThat(Run.program(ca, "openssl", (Object[]) verify.split(" ")).err())
        .contains("certificate revoked");

    byte[] before = Files.readAllBytes(crl);
    run("revoke", "--dir", ca, PKI.saveIn(dir).resolve("server.pem")).isMistake("did not sign");
    run("revoke", "--dir", ca, ca.resolve("ca.pem")).isMistake("the CA itself");
    assertThat(crl).hasBinaryContent(before);
    Files.write(crl, Pki.ISSUER.crl(PKI.root(), List.of(), List.of()));
    run("revoke", "--dir", ca).isMistake("did not sign");
  }

  private void lock(String type, String command, String password) throws Exception {
    KeyPair key =
        switch (type) {
          case "rsa" -> Pki.rsa("client", 65537);
          case "ec" -> Pki.ec("secp256r1");
          default -> KeyPairGenerator.getInstance("Ed25519").generateKeyPair();
        };
    Pki.save(PKI.saveIn(dir), "c", PKI.client(key));
    Files.writeString(dir.resolve("password"), password + "\n");
    Run.program(dir, "openssl", command.split(" "), "-out", "locked", "-passout", "file:password")
        .ok();
  }

  private RealServer demanding() throws Exception {
    return RealServer.openssl(dir, "-Verify", 3, "-verify_return_error", "-CAfile", "root.pem");
  }

  private Run get(RealServer server, Object... options) {
    return run(fetch(server), "--cacert", dir.resolve("root.pem"), options);
  }

  private static List<String> fetch(RealServer server) {
    return List.of(
        "get",
        "https://localhost:" + server.port(),
        "--json",
        "--check=full",
        "--gateway=127.0.0.1:1");
  }

  private static Run run(Object... args) {
    return Run.inProcess(new TlsMain(), args);
  }
}
