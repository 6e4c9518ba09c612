package org.csprop.dnssec.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.csprop.dnssec.device.LookupResult;
import org.csprop.dnssec.fixture.Board;
import org.csprop.dnssec.fixture.Cases;
import org.csprop.dnssec.fixture.Devices;
import org.csprop.dnssec.fixture.Dns;
import org.csprop.dnssec.fixture.Hierarchy;
import org.csprop.dnssec.fixture.LinuxBuild;
import org.csprop.dnssec.fixture.Peer;
import org.csprop.testkit.Bytecode;
import org.csprop.testkit.Daemon;
import org.csprop.testkit.Needs;
import org.csprop.testkit.Run;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.xbill.DNS.Record;
import org.xbill.DNS.Type;

/** The shipped jars as separate processes, with real clients and servers around them. */
class JarsIT {
  private static final String VALIDATOR = "csprop-validator.jar";

  @TempDir static Path dir;
  private static Peer testbed;
  private static Peer gateway;

  @BeforeAll
  static void start() throws Exception {
    testbed = Peer.resolverJar(dir, Daemon.freePort(), "testbed", "--anchor-out", "anchor.ds");
    gateway = serve(testbed);
  }

  @AfterAll
  static void stop() {
    gateway.close();
    testbed.close();
  }

  @Test
  void theRealRootZoneValidatesByWitnessAlone() throws Exception {
    Path zone = Needs.data("dns/root-2020-09-05.zone");
    List<Record> records = Dns.records(Files.readString(zone));
    List<String> names =
        records.stream()
            .filter(record -> record.getType() == Type.NS && record.getName().labels() == 2)
            .map(record -> record.getName() + " DS")
            .distinct()
            .toList();
    Files.write(dir.resolve("tlds"), names);
    String sorted = Run.program(dir, "ldns-read-zone", "-z", zone).ok().out();
    Path served = Files.writeString(dir.resolve("root.zone"), sorted);

    try (Peer nsd = Peer.nsd(dir, Map.of(".", served));
        Peer rootGateway = serve(nsd)) {
      List<Object> base =
          List.of("lookup", "@" + rootGateway.address(), "--time", "2020-09-05T12:00:00Z");
      Run run = Run.jar(dir, VALIDATOR, base, "--require-proofs", "--json", "-f", "tlds").ok();
      List<JsonObject> results =
          run.out().lines().map(line -> JsonParser.parseString(line).getAsJsonObject()).toList();
      assertThat(results)
          .hasSize(1509)
          .allSatisfy(
              result -> {
                assertThat(result.get("status").getAsString()).isEqualTo("secure");
                assertThat(result.getAsJsonObject("checks").get("witness").getAsInt()).isPositive();
                assertThat(result.getAsJsonObject("checks").get("full").getAsInt()).isZero();
                assertThat(result.get("roundTrips").getAsInt()).isOne();
              });
      assertThat(results).filteredOn(r -> !r.getAsJsonArray("answers").isEmpty()).hasSize(1373);

      try (Board board = new Board(rootGateway.port())) {
        board.anchor = new byte[0];
        board.options = "require-proofs no-floor";
        board.now = Instant.parse("2020-09-05T12:00:00Z");
        board.start();
        for (int i = 0; i < names.size(); i++) {
          Board.Result result = board.lookUp(names.get(i));
          assertThat(result.message()).as(names.get(i)).isEqualTo("secure");
          assertThat(result.answers()).hasSize(results.get(i).getAsJsonArray("answers").size());
          assertThat(result.roundTrips()).isOne();
        }
        assertThat(board.lookUp("www.example.com A").message()).startsWith("error");
      }

      String each = "xargs -L 1 \"$@\" <tlds";
      Path program = LinuxBuild.RELEASE.directory().resolve("csprop-lookup");
      Files.writeString(dir.resolve("lookup.conf"), "timeout = 60");
      List<Object> words = List.of(program, base.subList(1, 4), "--config=lookup.conf", "--json");
      assertThat(Run.program(dir, "sh", "-c", each, "sh", words).ok().out().lines())
          .map(LinuxBuild::comparable)
          .isEqualTo(run.out().lines().map(LinuxBuild::comparable).toList());

      Run referral = Run.jar(dir, VALIDATOR, base, "www.example.ae");
      assertThat(referral.exit()).isEqualTo(4);
      assertThat(referral.out()).contains("referral");
    }
  }

  /** The jar holds only the classes that the build could see a use for. */
  @ParameterizedTest
  @ValueSource(strings = {"witness", "paper", "full"})
  void theDevicesJarGivesEveryTrueVerdictByEachCheck(String check) throws Exception {
    Files.write(dir.resolve("cases"), Cases.all().stream().map(Cases.Case::question).toList());
    try (Peer jar = serve(Hierarchy.get().unbound)) {
      List<Object> lookup =
          List.of("lookup", "@" + jar.address(), "-a", Hierarchy.get().anchorFile);
      Run run = Run.jar(dir, VALIDATOR, lookup, "--check", check, "--json", "-f", "cases");
      assertThat(run.out().lines().map(line -> JsonParser.parseString(line).getAsJsonObject()))
          .map(
              result ->
                  result.get("status").getAsString() + " " + result.get("rcode").getAsString())
          .isEqualTo(Cases.all().stream().map(Cases.Case::truth).toList());
    }
  }

  @Test
  void theBoardGivesEveryTrueVerdictThroughTheJarColdAndWarm() throws Exception {
    try (Peer jar = serve(Hierarchy.get().unbound);
        Board cold = new Board(jar.port()).start();
        Board warm = new Board(jar.port()).start()) {
      for (Cases.Case c : Cases.all()) {
        LookupResult java = Devices.lookUp(Devices.through(jar.transport()).build(), c.question());
        Board.Result result = cold.forget().lookUp(c.question());
        assertThat(result.verdict())
            .as(c.question())
            .startsWith(c.truth())
            .isEqualTo(Board.verdict(java));
        assertThat(result.roundTrips()).isOne();
        assertThat(warm.lookUp(c.question()).verdict())
            .as(c.question())
            .isEqualTo(result.verdict());
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"127.0.0.1", "::1"})
  void devicesAndDigAreServedOnBothFamiliesAndTransports(String host) throws Exception {
    if (NetworkInterface.getByInetAddress(InetAddress.getByName(host)) == null) {
      Needs.missing("IPv6 on loopback");
    }
    int port = Daemon.freePort();
    List<String> extra = host.equals("::1") ? List.of("--listen", "[::1]:" + port) : List.of();
    try (Peer both =
        Peer.resolverJar(
            dir, port, "serve", "--no-cache", extra, "--upstream", testbed.address())) {
      for (String transport : List.of("+notcp", "+tcp")) {
        Run dig =
            Run.program(
                dir, "dig", "@" + host, "-p", port, transport, "+short", "alias.example.com");
        assertThat(dig.ok().out()).isEqualTo("www.example.com.\n192.0.2.1\n");
      }
      Run lookup =
          Run.jar(
              dir,
              VALIDATOR,
              "lookup",
              "@" + host,
              "-p",
              both.port(),
              "-a",
              "anchor.ds",
              "--require-proofs",
              "www.example.com");
      assertThat(lookup.ok().out()).contains("secure", "192.0.2.1");
    }
  }

  @Test
  void aValidatingUnboundWorksBehindTheGatewayAndAgreesOnTheTestbed() throws Exception {
    try (Peer unbound = Peer.unbound(dir, gateway.port(), dir.resolve("anchor.ds"))) {
      for (String question :
          List.of(
              "www.example.com A",
              "alias.example.com MX",
              "a.b.example.com A",
              "gone A",
              "com DS")) {
        String[] words = question.split(" ");
        Run dig = Run.program(dir, "dig", "@127.0.0.1", "-p", unbound.port(), "-q", words);
        assertThat(dig.ok().out()).as(question).contains("flags: qr rd ra ad;");
        Run.jar(dir, VALIDATOR, "lookup", "@" + gateway.address(), "-a", "anchor.ds", words).ok();
      }
    }
  }

  @Test
  void withNoHostTheSystemsResolverIsUsed() {
    // dnsjava reads this property before /etc/resolv.conf, which keeps the test on loopback.
    String resolver = "-Ddns.server=" + gateway.address();
    Path jar = Path.of("target", VALIDATOR).toAbsolutePath();
    Run run =
        Run.program(
            dir, Run.java(), resolver, "-jar", jar, "lookup", "-a", "anchor.ds", "example.com");
    assertThat(run.ok().out()).contains("secure");
    assertThat(run.err()).isEmpty();
  }

  @Test
  void theJarsRunOnJava11() throws IOException {
    Bytecode.assertJava11("csprop-resolver.jar");
    Bytecode.assertJava11(VALIDATOR);
  }

  private static Peer serve(Peer upstream) throws Exception {
    return Peer.resolverJar(dir, Daemon.freePort(), "serve", "--upstream", upstream.address());
  }
}
