package org.csprop.release;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.Gson;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.csprop.testkit.Native;
import org.csprop.testkit.Needs;
import org.csprop.testkit.Run;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The examples on an emulated MKR WiFi 1010, against real servers. Each must leave room in its RAM
 * at its deepest, over four connections of which the last two have no gateway.
 */
class ExamplesIT {
  private static final int LEAST_FREE = 1536;
  private static final String DNS = "192.168.1.1:53";
  private static final String TLS = "192.168.1.1:4433";
  private static final Path EXAMPLES = Native.LIBRARY.resolve("examples");

  @TempDir Path work;

  /** What scripts/m0/examples.py prints. */
  private record Outcome(
      int free, List<String> serial, List<String> dialled, List<String> published) {}

  @Test
  void noExampleIsLeftOut() throws IOException {
    try (Stream<Path> examples = Files.list(EXAMPLES)) {
      assertThat(examples.map(path -> path.getFileName().toString()))
          .containsOnly(
              "Benchmark",
              "FirmwareImage",
              "FirmwareManifest",
              "SealedSensor",
              "SecureClient",
              "SecureLookup",
              "SecureMqtt");
    }
  }

  /** BearSSL's key exchange on P-384 takes more stack than any code of ours. */
  @ParameterizedTest
  @CsvSource({"ecdsa, X25519", "rsa, P-384"})
  void secureMqttPublishesToTheValidatedAddress(String chain, String group) {
    Outcome outcome = fitting("SecureMqtt", "--chain", chain, "--group", group);
    assertThat(outcome.published).isEqualTo(Collections.nCopies(4, "csprop/uptime"));
    String broker = "192.0.2.1:8883";
    assertThat(outcome.dialled)
        .as("a gateway that is off is tried once")
        .containsExactly(DNS, TLS, broker, TLS, broker, TLS, broker, broker);
  }

  @Test
  void secureClientFetchesItsPage() {
    assertThat(fitting("SecureClient", "--chain", "ecdsa").serial)
        .map(line -> line.replace("connected; signatures checked by proof: ", ""))
        .map(line -> line.replace("HTTP/1.0 200 ok", "ok"))
        .containsExactly("3", "ok", "3", "ok", "0", "ok", "0", "ok");
  }

  @Test
  void secureLookupPrintsTheAddress() {
    assertThat(fitting("SecureLookup", "--chain", "ecdsa").serial)
        .startsWith("secure", "192.0.2.1", "secure", "192.0.2.1")
        .endsWith("error: no whole reply came in time");
  }

  @ParameterizedTest
  @CsvSource({"Benchmark, '# done: all correct'", "FirmwareManifest, 'accepted: ok'"})
  void thoseWithNoNetworkFitToo(String example, String line) {
    assertThat(fitting(example).serial).contains(line);
  }

  /** It has a BearSSLClient of its own, and so less room than a SecureClient leaves. */
  @ParameterizedTest
  @CsvSource({"ecdsa, P-384", "rsa, X25519"})
  void theReleasedSecureClientStillWorksAndFits(String chain, String group) throws IOException {
    Path released =
        Needs.released().resolve("arduino/CSProp/examples/SecureClient/SecureClient.ino");
    String sketch = Files.readString(released).replace("\"example.com\"", "\"www.example.com\"");
    Files.writeString(sketchFolder("Released").resolve("Released.ino"), sketch);
    Outcome outcome = run("Released", "--chain", chain, "--group", group);
    assertThat(outcome.serial).hasSize(4).allMatch(line -> line.startsWith("connected"));
    assertThat(outcome.free).isGreaterThan(256);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"RSA -pkeyopt bits:4096", "EC -pkeyopt group:P-256", "EC -pkeyopt group:P-384"})
  void firmwareImageTakesOnlyWhatTheVendorSigned(String key) throws IOException {
    byte[] image = new byte[100_000];
    new Random(1).nextBytes(image);
    Files.write(work.resolve("image.bin"), image);
    openssl("genpkey -out vendor.pem -algorithm " + key);
    openssl("pkey -pubout -in vendor.pem -out vendor.pub");
    openssl("dgst -sha256 -sign vendor.pem -out image.sig image.bin");
    csprop("propagate --key vendor.pub --signature image.sig --out proof image.bin");

    Path sketch = sketchFolder("Vendors");
    Path example = EXAMPLES.resolve("FirmwareImage");
    copy(example.resolve("FirmwareImage.ino"), sketch.resolve("Vendors.ino"));
    copy(example.resolve("download.h"), sketch.resolve("download.h"));
    csprop("header vendor.pub --name kVendor --out", sketch.resolve("vendor.h"));
    assertThat(fitting("Vendors", "--files", work).serial).containsExactly("accepted: ok");

    image[image.length - 1] ^= 1;
    Files.write(work.resolve("image.bin"), image);
    assertThat(run("Vendors", "--files", work).serial)
        .containsExactly("refused: not shown to be signed by this key");
  }

  @Test
  void firmwareImageAsItShipsTakesNothing() throws IOException {
    assertThat(fitting("FirmwareImage", "--files", work).serial).containsExactly("no image");
    Files.write(work.resolve("image.bin"), new byte[1]);
    assertThat(run("FirmwareImage", "--files", work).serial)
        .containsExactly("refused: malformed signature");
  }

  /** The emulator finds no built-in root to replace here, so the header's must hold. */
  @ParameterizedTest
  @ValueSource(strings = {"rsa", "ec -pkeyopt group:P-384"})
  void aSketchTrustsTheRootsOfAHeader(String rootKey) throws IOException {
    String issue = "req -x509 -noenc -subj /CN=%s -keyout %1$s.key -out %1$s.pem -newkey ";
    openssl(issue.formatted("ca") + rootKey);
    openssl(
        issue.formatted("leaf")
            + "rsa -CA ca.pem -CAkey ca.key -addext subjectAltName=DNS:www.example.com");
    Path sketch = sketchFolder("OwnRoots");
    csprop("header ca.pem --out", sketch.resolve("roots.h"));
    Files.writeString(
        sketch.resolve("OwnRoots.ino"),
        Files.readString(EXAMPLES.resolve("SecureClient/SecureClient.ino"))
            .replace("<BearSSLTrustAnchors.h>", "\"roots.h\"")
            .replace("TAs, TAs_NUM", "kRoots, kRootsCount"));
    assertThat(fitting("OwnRoots", "--chain", "rsa", "--origin", work).serial)
        .startsWith("connected; signatures checked by proof: 2", "HTTP/1.0 200 ok");
  }

  private Outcome fitting(String sketch, Object... options) {
    Outcome outcome = run(sketch, options);
    assertThat(outcome.free)
        .as("the RAM that %s leaves", sketch)
        .isGreaterThanOrEqualTo(LEAST_FREE);
    return outcome;
  }

  private Outcome run(String sketch, Object... options) {
    Needs.program("mosquitto");
    Path elf = Native.sketch(sketch);
    Run run =
        Run.program(work, Native.python(), Native.SCRIPTS.resolve("m0/examples.py"), elf, options);
    return new Gson().fromJson(run.ok().out(), Outcome.class);
  }

  private static Path sketchFolder(String name) throws IOException {
    return Files.createDirectories(Native.LIBRARY.resolve("../build/sketches/" + name).normalize());
  }

  private static void copy(Path from, Path to) throws IOException {
    Files.copy(from, to, StandardCopyOption.REPLACE_EXISTING);
  }

  private void csprop(String line, Object... more) {
    Path jar = Release.PROJECT.resolve("csprop-core/target/csprop.jar");
    Run.program(work, Run.java(), "-jar", jar, line.split(" "), more).ok();
  }

  private void openssl(String line) {
    Run.program(work, "openssl", (Object) line.split(" ")).ok();
  }
}
