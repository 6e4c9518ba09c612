package org.csprop.dnssec.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.csprop.dnssec.cli.Mains;
import org.csprop.testkit.Run;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RootHintsTest {
  private static final String HINTS =
      """
      ;       This file holds the root's name servers
      .                        3600000      NS    A.ROOT.TEST.
      A.ROOT.TEST.             3600000      A     192.0.2.4
      A.ROOT.TEST.             3600000      AAAA  2001:db8::2:30

      # The second
      . in ns b.root.test
      B.Root.Test. IN A 192.0.2.5 ; no TTL
      unrelated.test. A 192.0.2.6
      ; End of file\
      """;

  @TempDir Path dir;

  @Test
  void theRootServersAddressesAreReadHoweverTheFileWasSaved() throws IOException {
    for (String text : List.of(HINTS, "\ufeff" + HINTS.replace("\n", "\r\n"))) {
      assertThat(RootHints.read(Files.writeString(dir.resolve("hints"), text)).addresses())
          .map(InetAddress::getHostAddress)
          .containsExactly("192.0.2.4", "2001:db8:0:0:0:0:2:30", "192.0.2.5");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "'', '', no NS record",
    ". NS a., '', no root server an address",
    ". NS a./a. A 127.0.0.300, '', line 2",
    "$INCLUDE other, '', line 1",
    ". NS a./a. A 127.0.0.1, --authority-port 5353, itself",
    ". NS a./a. A 127.0.0.1, --authority-port 0, 1 to 65535",
    ". NS a./a. A 127.0.0.1, --allow-authority lan, not a network",
    ". NS a./a. A 127.0.0.1, --upstream 127.0.0.1:1, not both",
    ". NS a./a. A 127.0.0.1, --root-hints absent, only once"
  })
  @Timeout(60)
  void aMistakeGetsOneLine(String text, String options, String cause) throws IOException {
    Path file = Files.writeString(dir.resolve("hints"), text.replace('/', '\n'));
    String line = "serve --listen 127.0.0.1:5353 --root-hints " + file + " " + options;
    Run.inProcess(Mains.resolver(), (Object) line.split(" ")).isMistake(cause);
  }
}
