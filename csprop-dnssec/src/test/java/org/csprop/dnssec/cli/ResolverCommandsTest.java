package org.csprop.dnssec.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.csprop.testkit.Run;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The test hierarchy shows that BIND and ldns sign with the keys of zone-key. */
@Timeout(120)
class ResolverCommandsTest {
  @TempDir Path dir;

  @ParameterizedTest
  @CsvSource({
    "Example.COM, Kexample.com.",
    "., K.",
    "0/25.2.in-addr.arpa, K0%2F25.2.in-addr.arpa."
  })
  void zoneKeyNamesItsFilesAsBindDoes(String zone, String prefix) throws IOException {
    String base = resolver("zone-key " + zone + " --ksk --dir " + dir).ok().out().strip();
    Path secret = dir.resolve(base + ".private");

    String tag = Run.program(dir, "dnssec-dsfromkey", base).ok().out().split(" ")[3];
    assertThat(base).isEqualTo("%s+008+%05d", prefix, Integer.parseInt(tag));
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(secret)))
        .isEqualTo("rw-------");
    assertThat(Files.readString(secret)).contains("v1.3", "PublicExponent: AQAF");
    assertThat(Run.program(dir, "dnssec-settime", "-p", "all", base).ok().out())
        .containsPattern("Created: \\w+ \\w+ .*\\nPublish: \\w+ \\w+ .*\\nActivate: \\w+ \\w+ ");
  }

  @ParameterizedTest
  @CsvSource({
    "serve --listen 127.0.0.1:0, --upstream",
    "serve --listen 5353 --upstream 127.0.0.1:1, HOST:PORT",
    "serve --listen 127.0.0.1:5353 --upstream 127.0.0.1:5353, itself",
    "serve --listen 127.0.0.1:0 --upstream 127.0.0.1:1 --allow lan, not a network",
    "serve --listen 127.0.0.1:0 --upstream 127.0.0.1:1 --proof-cache -1, negative",
    "serve --listen 127.0.0.1:0 --upstream 127.0.0.1:1 --no-qname-minimisation, --root-hints",
    "zone-key a..b, empty label",
    "zone-key com --bits 1024, 2048",
    "zone-key com --bits 8192, BIND",
    "zone-key com --dir /absent, does not exist"
  })
  void aMistakeGetsOneLine(String line, String cause) {
    resolver(line).isMistake(cause);
  }

  @ParameterizedTest
  @CsvSource({
    "root-hints = absent, --upstream 127.0.0.1:5353, itself",
    "upstream = 127.0.0.1:5353, --root-hints /absent, /absent does not exist",
    "root-hints = absent, --authority-port 5300, absent does not exist"
  })
  void theCommandLineReplacesAConfigFilesSource(String setting, String options, String cause)
      throws IOException {
    Path config = Files.writeString(dir.resolve("conf"), setting);
    resolver("serve --listen 127.0.0.1:5353 " + options + " --config " + config).isMistake(cause);
  }

  @Test
  void aBusyPortIsNamed() throws IOException {
    try (ServerSocket busy = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      String address = "127.0.0.1:" + busy.getLocalPort();
      resolver("serve --upstream 127.0.0.1:1 --listen " + address).isMistake(address, "in use");
    }
  }

  @Test
  void theTestbedKeepsAFileThatIsNotItsOwn() throws IOException {
    Path precious = Files.writeString(dir.resolve("root.key"), "precious");
    resolver("testbed --listen 127.0.0.1:0 --anchor-out " + precious).isMistake("exists");
    assertThat(precious).hasContent("precious");
  }

  @ParameterizedTest
  @ValueSource(strings = {"serve", "testbed", "liar", "zone-key"})
  void helpHasAnExample(String command) {
    assertThat(resolver(command + " --help").ok().out()).contains("csprop-resolver.jar " + command);
  }

  private static Run resolver(String line) {
    return Run.inProcess(new ResolverMain(), (Object) line.split(" "));
  }
}
