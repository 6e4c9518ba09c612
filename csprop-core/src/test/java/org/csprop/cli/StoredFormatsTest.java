package org.csprop.cli;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.csprop.testkit.Run;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Files that csprop.jar wrote in version 1. Never edit them. Their keys protect nothing. */
class StoredFormatsTest {
  private static final Path SAMPLE = Path.of("src/test/resources/org/csprop/cli/version-1");
  private static final String MESSAGE = "firmware 1.2";

  @TempDir Path dir;

  @ParameterizedTest
  @CsvSource({
    "pkcs1, witness, 3, 3",
    "pkcs1, witness, 258, 65541",
    "pkcs1, paper, 3, 3",
    "pss, witness, 3, 3",
    "pss, paper, 3, 3"
  })
  void aProofIsAcceptedAndMadeAlike(String padding, String check, int least, int lowExponent) {
    String proof = padding + "-" + check + "-" + lowExponent + ".bin";
    assertThat(
            run("verify --key @pub.pem @message.txt --proof @" + proof, "--padding", padding).out())
        .startsWith("valid (" + check + " check, e_low " + lowExponent + ")");

    run(
        "propagate --key @key.pem --signature @" + padding + "-signature.bin",
        List.of("--padding", padding, "--check", check, "--min-exponent", least),
        List.of("--out", dir.resolve("proof")));
    assertThat(dir.resolve("proof")).hasSameBinaryContentAs(SAMPLE.resolve(proof));
  }

  @Test
  void aPartialCiphertextIsCompletedAndMadeAlike() throws IOException {
    run("complete --key @pub.pem @partial.bin --out", dir.resolve("whole"));
    assertThat(dir.resolve("whole")).hasSameBinaryContentAs(SAMPLE.resolve("ciphertext.bin"));

    run("encrypt --key @pub.pem @message.txt --out", dir.resolve("partial"));
    byte[] stored = Files.readAllBytes(SAMPLE.resolve("partial.bin"));
    assertThat(Files.readAllBytes(dir.resolve("partial")))
        .hasSameSizeAs(stored)
        .startsWith(Arrays.copyOf(stored, 8));
  }

  @Test
  void anAqAuthorityStillIssuesKeys() {
    run("aq check --authority @ca.pub --name alice --key @alice.key");
    Path key = dir.resolve("carol.key");
    run("aq issue --authority @ca.key --name carol --out", key, "--public-out", dir.resolve("pub"));
    assertThat(run("aq check --authority @ca.pub --name carol --key", key).out())
        .startsWith("valid");
  }

  @ParameterizedTest
  @CsvSource({
    "signcrypted.bin, --from alice --peer @alice.pub",
    "anonymous.bin, --anonymous",
  })
  void anAqMessageOpens(String sealed, String sender) {
    assertOpens(SAMPLE.resolve(sealed), sender);
  }

  @ParameterizedTest
  @CsvSource({
    "@dbpv-table.bin, --from alice --peer @alice.pub",
    "@bpv-table.bin --anonymous, --anonymous"
  })
  void anAqTableSeals(String table, String sender) {
    Path sealed = dir.resolve("sealed");
    run(
        "aq seal --key @alice.key --to bob --peer @bob.pub @message.txt --table " + table,
        "--out",
        sealed);
    assertOpens(sealed, sender);
  }

  private void assertOpens(Path sealed, String sender) {
    run("aq open --key @bob.key " + sender, sealed, "--out", dir.resolve("opened"));
    assertThat(dir.resolve("opened")).hasBinaryContent(MESSAGE.getBytes(US_ASCII));
  }

  /** A word that starts with @ names a sample. */
  private static Run run(String line, Object... more) {
    List<Object> words =
        Stream.of(line.split(" "))
            .<Object>map(word -> word.startsWith("@") ? SAMPLE.resolve(word.substring(1)) : word)
            .toList();
    return Run.inProcess(new CspropMain(), words, more).ok();
  }
}
