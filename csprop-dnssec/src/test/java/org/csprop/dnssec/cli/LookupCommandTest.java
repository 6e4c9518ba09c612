package org.csprop.dnssec.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.csprop.dnssec.device.ManagedAnchors;
import org.csprop.dnssec.device.TrustAnchors;
import org.csprop.dnssec.fixture.Dns;
import org.csprop.dnssec.fixture.Hierarchy;
import org.csprop.dnssec.server.DnsServer;
import org.csprop.dnssec.wire.Transport;
import org.csprop.testkit.Daemon;
import org.csprop.testkit.Run;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.xbill.DNS.ExtendedErrorCodeOption;
import org.xbill.DNS.OPTRecord;
import org.xbill.DNS.Rcode;
import org.xbill.DNS.Section;
import org.xbill.DNS.Type;

class LookupCommandTest {
  @TempDir Path dir;

  private final Hierarchy zones = Hierarchy.get();
  private Transport gateway = zones.gateway();
  private final DnsServer server =
      DnsServer.builder(
              query -> {
                try {
                  return gateway.exchange(query.message().toWire());
                } catch (IOException e) {
                  throw new IllegalStateException(e);
                }
              })
          .build();
  private final int port;

  LookupCommandTest() throws IOException {
    port = server.listen(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0)).getPort();
  }

  @AfterEach
  void stop() {
    server.close();
  }

  @Test
  void itTakesTheDaemonsConfigFileWithItsStateAndStillRefusesATypo() throws IOException {
    Path config = dir.resolve("validator.conf");
    String shipped = Files.readString(Path.of("../deploy/config/validator.conf"));
    Files.writeString(config, shipped + "state = state\nanchors = " + zones.anchorFile + "\n");
    List<Object> lookup =
        List.of("lookup", "@127.0.0.1:" + port, "--config", config, "www.example.org");
    Run.inProcess(new ValidatorMain(), lookup).ok();

    ManagedAnchors.open(dir.resolve("state"), TrustAnchors.root()).close();
    assertThat(Run.inProcess(new ValidatorMain(), lookup).out()).contains("bogus");
    Run.inProcess(new ValidatorMain(), lookup, "-a", zones.anchorFile).ok();

    Files.writeString(config, "lisen = 127.0.0.1");
    Run.inProcess(new ValidatorMain(), lookup).isMistake("unknown option 'lisen'");
  }

  @Test
  void jsonHasExactlyTheDocumentedFields() {
    Run run = lookup("WWW.example.org aaaa --json").ok();
    assertThat(run.err()).isEmpty();
    assertThat(run.out().replaceFirst("\"ttl\":\\d+", "\"ttl\":1").replace('"', '\''))
        .isEqualTo(
            "{'name':'www.example.org.','type':'AAAA','status':'secure','rcode':'NOERROR',"
                + "'answers':[{'name':'www.example.org.','type':'AAAA','ttl':1,"
                + "'data':'2001:db8:0:0:0:0:0:1'}],'reason':null,"
                + "'checks':{'witness':6,'paper':0,'full':0},'roundTrips':1}\n");
  }

  @ParameterizedTest
  @CsvSource({
    "www.example.org gone.example.org, 0",
    "www.unsigned.org www.example.org, 3",
    "www.unsigned.org loop.example.org www.example.org, 4",
    "www.unsigned.org loop.example.org www.expired.org www.example.org, 1"
  })
  void aListGivesItsLinesInOrderAndItsWorstExitCode(String names, int exit) throws IOException {
    Path list = Files.writeString(dir.resolve("names"), names.replace(' ', '\n'));
    Run run = lookup("--json -f " + list);
    assertThat(run.exit()).isEqualTo(exit);
    assertThat(run.out().lines().map(line -> json(line).get("name").getAsString()))
        .containsExactly((names.replace(" ", ". ") + ".").split(" "));
  }

  @Test
  void aListReadsAsPeopleSaveIt() throws IOException {
    String messy =
        "\ufeff# names\r\n\r\n  WWW.Example.ORG.\tin  aaaa ; why\r\nb\u00fccher.example.org#x\r\n";
    Run run = lookup("-f " + Files.writeString(dir.resolve("names"), messy)).ok();
    assertThat(run.out())
        .contains(
            "www.example.org. AAAA: secure", "xn--bcher-kva.example.org. A: secure (NXDOMAIN)");
  }

  @Test
  void aBadLineIsNamedBeforeAnyLookup() throws IOException {
    lookup("-f " + Files.writeString(dir.resolve("a"), "com\n\ncom AAA\n"))
        .isMistake("line 3", "AAA");
    lookup("-f " + Files.writeString(dir.resolve("b"), "# none\n")).isMistake("no names");
  }

  @Test
  void theTraceShowsEachLinkItsCheckAndItsCost() {
    assertThat(lookup("www.example.com --trace").ok().out().lines())
        .filteredOn(line -> line.matches(".* key \\d+ .* [0-9.]+ us .*"))
        .map(line -> line.replaceFirst("; +(\\S+ \\S+) .* (witness|full) .*", "$1 $2"))
        .containsExactly(
            ". DNSKEY witness",
            "com. DS witness",
            "com. DNSKEY witness",
            "example.com. DS witness",
            "example.com. DNSKEY witness",
            "www.example.com. A witness");
    assertThat(json(lookup("com DS --trace --json").ok().out()).getAsJsonArray("trace")).hasSize(2);
  }

  @Test
  void fallingBackWarnsAndRequiringProofsRefuses() {
    gateway = zones.unbound.transport();
    assertThat(lookup("www.example.org").ok().err()).contains("no proof came for 6 signatures");
    assertThat(lookup("www.example.org --check full").ok().err()).isEmpty();
    Run refused = lookup("www.example.org --require-proofs");
    assertThat(refused.exit()).isOne();
    assertThat(refused.out()).contains("proofs are required");

    // The reply ends with the proof for the DNSKEY set of ldns.com.
    gateway =
        query -> {
          byte[] reply = zones.gateway().exchange(query);
          reply[reply.length - 1] ^= 1;
          return reply;
        };
    assertThat(lookup("www.ldns.com").ok().err()).contains("a bad proof came for 1 signature,");
  }

  @ParameterizedTest
  @CsvSource({"www.example.org", "gone.example.org", "www.unsigned.org"})
  void aForwarderThatStripsRrsigsIsNamed(String name) {
    gateway = zones.lying(reply -> Dns.drop(reply, record -> record.getType() == Type.RRSIG));
    Run run = lookup(name);
    assertThat(run.exit()).isOne();
    assertThat(run.out()).contains("RRSIG", "forwarder", "strip");
  }

  @Test
  void a1970ClockIsNamed() {
    Run run = lookup("www.example.org --time 1970-01-01T00:00:00Z");
    assertThat(run.exit()).isOne();
    assertThat(run.out()).contains("the clock looks wrong", "1970-01-01");
  }

  @Test
  void textFromTheNetworkStaysText() {
    assertThat(lookup("text.example.org TXT").ok().out()).hasLineCount(2).doesNotContain("\033");
    assertThat(json(lookup("text.example.org TXT --json").ok().out()).get("answers").toString())
        .contains("quoted");

    var hostile = new ExtendedErrorCodeOption(0, "x\n; example.org. A: secure\033[2J");
    gateway =
        zones.tampering(
            reply -> {
              reply.getHeader().setRcode(Rcode.SERVFAIL);
              Dns.set(reply, Section.ADDITIONAL, List.of(new OPTRecord(512, 0, 0, 0, hostile)));
            });
    assertThat(lookup("example.org").out())
        .hasLineCount(1)
        .contains("says: x")
        .doesNotContain("\033");
  }

  @Test
  void aNameThatNoAnchorCoversIsAnErrorAndNotInsecure() throws IOException {
    Path anchors = Files.writeString(dir.resolve("org.ds"), zones.ds("org."));
    Run run = run("lookup @127.0.0.1:" + port + " -a " + anchors + " www.example.com");
    assertThat(run.exit()).isEqualTo(4);
    assertThat(run.out()).contains("no trust anchor covers");
  }

  @Test
  void theBuiltInAnchorsRefuseAnotherRoot() {
    Run run = run("lookup @127.0.0.1:" + port + " www.example.com");
    assertThat(run.exit()).isOne();
    assertThat(run.out()).contains("matches its trust anchor");
  }

  @Test
  void withNoAnchorItRefusesToStart() throws IOException {
    Path empty = Files.writeString(dir.resolve("empty"), "");
    run("lookup @127.0.0.1:" + port + " -a " + empty + " com").isMistake("no trust anchor");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --json                            | either a NAME or -f
          com -f names                      | either a NAME or -f
          com A MX                          | NAME [TYPE]
          com RRSIG                         | never signed
          com AXFR                          | never signed
          a..com                            | empty label
          https://example.org               | not a domain name
          com --time noon                   | 2020-09-05T12:00:00Z
          com --check fast                  | --check
          com --check full --require-proofs | takes no proofs
          com --min-exponent 1              | from 3
          com --negative-anchor *.lan       | as lan
          -f /absent                        | does not exist
          """)
  void aMistakeGetsOneLine(String arguments, String cause) {
    lookup(arguments).isMistake(cause);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --cache 1                                             | --gateway HOST:PORT, --resolv-file FILE or --discover
          --gateway 127.0.0.1:5999                              | is this server itself
          --gateway 127.0.0.1:1 --clock-grace 3601              | from 0 to 3600
          --gateway 127.0.0.1:1 --state s --time 2020-01-01     | leave out --time
          --gateway 127.0.0.1:1 --negative-anchor .             | would undo a trust anchor
          --gateway 127.0.0.1:1 --cache -1                      | cannot be negative
          --gateway 127.0.0.1:1 --udp-surplus -1                | cannot be negative
          """)
  void aMistakeInTheDaemonsOptionsGetsOneLine(String arguments, String cause) {
    run("serve --listen 127.0.0.1:5999 " + arguments).isMistake(cause);
  }

  @Test
  void severalGatewaysAreTriedInTurn() throws IOException {
    List<String> gateways = List.of("@127.0.0.1:" + Daemon.freePort(), "@127.0.0.1:" + port);
    Run run =
        Run.inProcess(
                new ValidatorMain(),
                "lookup",
                gateways,
                "--json",
                "www.example.org",
                "-a",
                zones.anchorFile)
            .ok();
    assertThat(json(run.out()).get("roundTrips").getAsInt()).isEqualTo(2);
  }

  private Run lookup(String arguments) {
    List<Object> base = List.of("lookup", "@127.0.0.1", "-p", port, "-a", zones.anchorFile);
    return Run.inProcess(new ValidatorMain(), base, arguments.split(" "));
  }

  private static Run run(String line) {
    return Run.inProcess(new ValidatorMain(), (Object) line.split(" "));
  }

  private static JsonObject json(String line) {
    return JsonParser.parseString(line).getAsJsonObject();
  }
}
