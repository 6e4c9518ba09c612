package org.csprop.dnssec.linux;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.csprop.dnssec.fixture.Hierarchy;
import org.csprop.dnssec.fixture.LinuxBuild;
import org.csprop.testkit.Run;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.xbill.DNS.DNSKEYRecord;

/** The config file and the anchor files of the programs in linux/. */
class SettingsFilesTest {
  private static final String OTHER = ". IN DS 1 8 2 " + "ab".repeat(32) + "\n";

  @TempDir Path dir;

  private final Hierarchy zones = Hierarchy.get();
  private final String ds = zones.ds(".");
  private final DNSKEYRecord key = zones.keySigner(".").key();

  @Test
  void aConfigFileMayBeSavedAsPeopleDo() throws IOException {
    Files.createDirectories(dir.resolve("etc"));
    Files.writeString(dir.resolve("etc/my #1"), ds);
    String at = zones.unbound.address();
    Files.writeString(dir.resolve("etc/dhcp"), "nameserver\nnameserver x\nnameserver " + at + " ;");
    for (String gateways : List.of("Gateway=127.0.0.1:9,\t" + at, "resolv-file = dhcp # DHCP's")) {
      String text =
          "\uFEFF# Mine\r\n\r\n  anchors = \"my #1\" # there\r\ntimeout =\u00a0'60'\r" + gateways;
      Files.writeString(dir.resolve("etc/conf"), text);
      LinuxBuild.ASAN.lookup(dir, "--config", "etc/conf", "com", "DS").ok();
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          gateway 127.0.0.1           | is not like 'name = value'
          anchors = "a                | is not like 'name = value'
          gateways = 127.0.0.1        | 'gateways' is not gateway,
          gateway = router            | 'router' is not an address
          gateway = [::1              | is not an address
          gateway = ::1 ::1 ::1 ::1 ::1 ::1 ::1 ::1 ::1 | one too many
          negative-anchor = .         | not a zone below the root
          negative-anchor = *.lan     | write it bare
          timeout = 9                 | 'timeout' is given twice
          """)
  void aMistakeInItNamesItsLine(String line, String cause) throws IOException {
    Files.writeString(dir.resolve("conf"), "timeout = 5\r\n" + line);
    lookup("--config=conf").isMistake("conf, line 2: ", cause);
  }

  @Test
  void anchorsMayBeWrittenAsToolsWriteThem() throws IOException {
    String[] data = key.rdataToString().split(" ");
    String lines = data[3].replaceAll(".{40}", "$0\n\t");
    for (String text :
        List.of(
            "\uFEFF; The root\r\n$TTL 1\r\n" + OTHER + ds.toLowerCase(Locale.ROOT) + "\r\n",
            ". IN DS 1 200 2 00\n" + ds.replaceAll("\\w{20}$", " $0"),
            key + " ;{id = 1 (ksk)} ;;state=2 [  VALID  ]",
            ". DNSKEY 257 3 8 (\n" + lines + " ) ; KSK\n. 1 IN RRSIG DNSKEY 8 0 1 (\n1 )")) {
      withAnchors(text).ok();
    }
  }

  @Test
  void aPendingOrRevokedKeyIsNoAnchor() throws IOException {
    assertThat(withAnchors(OTHER + key + " ;;state=1 [ ADDPEND ]").exit()).isOne();
    withAnchors(key.toString().replace("257 3", "385 3")).isMistake("no DS or DNSKEY");
  }

  @Test
  void noAnchorIsSilentlyLost() throws IOException {
    withAnchors("").isMistake("no DS or DNSKEY");
    withAnchors(ds + "\n" + zones.ds("com.")).isMistake("line 2", "'com.'", "root anchor");
    withAnchors("trust-anchor=.,1,8,2,ab").isMistake("like '. IN DS");
    withAnchors(ds.substring(0, ds.length() - 2)).isMistake("copy all of it");
    withAnchors(ds + "0").isMistake("hexadecimal");
    withAnchors(ds.replace("DS", "CDS")).isMistake("neither DS nor DNSKEY");
    withAnchors(OTHER + ". DNSKEY ( 257").isMistake("never closed");
    withAnchors(OTHER.repeat(17)).isMistake("line 17", "too many");
    withAnchors(". DNSKEY 257 3 8 " + "A".repeat(5000)).isMistake("too long");
    withAnchors("\033[2J").isMistake("'?[2J'");
    Files.writeString(dir.resolve("anchors"), ds, StandardCharsets.UTF_16);
    lookup("-a", "anchors").isMistake("not UTF-8");
  }

  private Run withAnchors(String text) throws IOException {
    Files.writeString(dir.resolve("anchors"), text);
    return lookup("--config=/dev/null", "-a", "anchors");
  }

  private Run lookup(Object... args) {
    return LinuxBuild.ASAN.lookup(dir, "@" + zones.unbound.address(), args, ".", "SOA");
  }
}
