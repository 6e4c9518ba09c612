package org.csprop.cli;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.csprop.testkit.Native;
import org.csprop.testkit.Needs;
import org.csprop.testkit.Run;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The examples' tests run sketches on the keys and roots that this command writes. */
class HeaderCommandTest {
  private static final String DIGEST = "AB".repeat(32);
  private static final String KEY = "A".repeat(86) + "==";

  @TempDir static Path dir;

  @BeforeAll
  static void makeKeys() {
    for (String curve : List.of("P-256", "P-384", "P-521")) {
      openssl("genpkey -algorithm EC -pkeyopt group:" + curve + " -out " + curve);
    }
    for (String algorithm : List.of("RSA", "ED25519", "ED448")) {
      openssl("genpkey -algorithm " + algorithm + " -out " + algorithm);
    }
    openssl("genrsa -out short 512");
    openssl(
        "req -x509 -subj /CN=a -key RSA -out bound -addext"
            + " nameConstraints=permitted;DNS:a.example");
    for (String key : List.of("RSA", "P-384", "P-521")) {
      openssl("req -x509 -subj /CN=" + key + " -key " + key + " -out " + key + ".crt");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "RSA, const csprop::Key kKey(",
    "P-256, const csprop::EcdsaKey kKey(csprop::kP256",
    "P-384, const csprop::EcdsaKey kKey(csprop::kP384",
    "ED25519, const uint8_t kKey[]"
  })
  void everyFormOfAKeyGivesOneHeaderWithNothingSecret(String key, String definition)
      throws IOException {
    openssl("pkey -pubout -in " + key + " -out public.pem");
    openssl("pkey -pubout -outform DER -in " + key + " -out public.der");
    openssl("req -x509 -subj /CN=a -key " + key + " -out certificate");
    String header = header("public.pem");
    assertCompiles();
    assertThat(header).contains(definition);
    assertThat(List.of(header(key), header("public.der"), header("certificate", "--key-only")))
        .containsOnly(header);
  }

  @Test
  void eachCertificateOfABundleIsARootAndOnlyAnAuthorityMayIssue() throws IOException {
    String leaf = "req -x509 -key P-256 -out leaf -addext basicConstraints=CA:FALSE -subj";
    Run.program(dir, "openssl", leaf.split(" "), "/CN=a\n#error leaked ??\\/").ok();
    StringBuilder bundle = new StringBuilder();
    for (String name : List.of("RSA.crt", "P-384.crt", "leaf")) {
      bundle.append(Files.readString(dir.resolve(name)));
    }
    Files.writeString(dir.resolve("bundle"), bundle);
    String header = header("bundle", "--name", "kMine");
    assertCompiles();
    assertThat(header.lines().filter(line -> line.contains("Subject}, ")))
        .map(line -> line.endsWith("BR_X509_TA_CA,"))
        .containsExactly(true, true, false);
    assertThat(header).contains("br_x509_trust_anchor kMine[]", "kMineCount", "BR_EC_secp384r1");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        ". 86400 IN DS 258 13 2 %s ; the root",
        "trust-anchors { . initial-ds 258 13 2 \"%s\"; };",
        "trust-anchor=.,258,13,2,%s",
        ". DS 258 13 2 %1$s\r\n. DS 258 13 2 %1$s\r\n. DS 1 99 2 %1$s\r\n. DS 1 13 3 %1$s\r\n"
      })
  void anchorsAreReadInEachFormatThatAValidatorTakes(String format) throws IOException {
    Files.writeString(dir.resolve("anchors"), format.formatted(DIGEST), UTF_16);
    assertThat(header("anchors"))
        .contains("kAnchors0[] = {\n    0x01, 0x02, 0x0d, 0x02, 0xab,", "kAnchorsCount")
        .doesNotContain("kAnchors1");
    assertCompiles();
  }

  @Test
  void aKeySigningKeyBecomesTheDsThatBindMakesOfIt() throws IOException {
    Files.writeString(
        dir.resolve("root.key"),
        ". 1 IN DNSKEY 257 3 13 %s\n. 1 IN DNSKEY 256 3 13 %1$s\n".formatted(KEY));
    Files.writeString(
        dir.resolve("root.ds"),
        Run.program(dir, "dnssec-dsfromkey", "-2", "-f", "root.key", ".").ok().out());
    assertThat(header("root.key")).isEqualTo(header("root.ds"));
  }

  @ParameterizedTest
  @CsvSource({
    "'', no DS or DNSKEY record",
    "com. DS 1 13 2 %s, takes only the root's",
    ". DS 1 13 4 %s, 48 bytes",
    ". DS 1 99 2 %s, that a board can use",
    ". DNSKEY 385 3 13 AAAA, that a board can use",
    "hello, expected DS or DNSKEY"
  })
  void badAnchorsAreNamed(String text, String cause) throws IOException {
    Files.writeString(dir.resolve("bad"), text.formatted(DIGEST));
    assertRefused("bad", cause);
  }

  @ParameterizedTest
  @CsvSource({
    "P-521, a board takes only",
    "ED448, a board takes only",
    "short, 1024",
    "bound, name constraints",
    "P-521.crt, CN=P-521: a board takes only"
  })
  void aKeyThatABoardWouldRefuseIsRefused(String file, String cause) {
    assertRefused(file, cause);
  }

  @Test
  void neitherCodeInTheNameNorAKeyAsTheOutputIsTaken() throws IOException {
    assertRefused("RSA", "--name takes", "--name", "a;b");
    String key = Files.readString(dir.resolve("P-256"));
    Run run =
        Run.inProcess(
            new CspropMain(), "header", dir.resolve("RSA"), "--out", dir.resolve("P-256"));
    assertThat(run.err()).contains("holds a key");
    assertThat(dir.resolve("P-256")).hasContent(key);
  }

  private static void assertRefused(String file, String cause, String... options) {
    Path out = dir.resolve("never.h");
    Run run = Run.inProcess(new CspropMain(), "header", dir.resolve(file), "--out", out, options);
    assertThat(run.err()).contains(cause).hasLineCount(1);
    assertThat(out).doesNotExist();
  }

  private static void assertCompiles() {
    Needs.program("clang++");
    List<String> flags =
        Stream.of("-std=gnu++11 -fsyntax-only -Wall -Werror -include bearssl.h -include out.h")
            .flatMap(line -> Stream.of(line.split(" ")))
            .toList();
    Run.program(dir, "clang++", flags, "-I", Native.LIBRARY.resolve("src"), "-xc++", "/dev/null")
        .ok();
  }

  private static String header(String file, String... options) throws IOException {
    Path out = dir.resolve("out.h");
    Run.inProcess(new CspropMain(), "header", dir.resolve(file), "--out", out, options).ok();
    return Files.readString(out);
  }

  private static void openssl(String line) {
    Run.program(dir, "openssl", (Object) line.split(" ")).ok();
  }
}
