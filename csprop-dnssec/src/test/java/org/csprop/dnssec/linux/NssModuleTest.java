package org.csprop.dnssec.linux;

import static org.assertj.core.api.Assertions.assertThat;
import static org.csprop.dnssec.fixture.Dns.inSet;
import static org.csprop.dnssec.fixture.Edits.answering;
import static org.csprop.dnssec.fixture.Edits.editing;
import static org.csprop.dnssec.fixture.Edits.failing;
import static org.csprop.dnssec.fixture.LinuxBuild.ASAN;
import static org.csprop.dnssec.fixture.LinuxBuild.RELEASE;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.csprop.dnssec.fixture.Dns;
import org.csprop.dnssec.fixture.Hierarchy;
import org.csprop.dnssec.fixture.LinuxBuild;
import org.csprop.dnssec.fixture.ZoneSigner;
import org.csprop.dnssec.wire.ProofOption;
import org.csprop.dnssec.wire.Transport;
import org.csprop.testkit.Run;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.xbill.DNS.Message;
import org.xbill.DNS.Record;
import org.xbill.DNS.Type;

/** Programs that resolve through glibc, with {@code hosts: files csprop}. */
class NssModuleTest {
  private static final String WWW = "www.example.com";

  @TempDir static Path dir;
  private static Machine machine;

  private final Hierarchy zones = Hierarchy.get();

  @BeforeAll
  static void start() throws Exception {
    machine = new Machine(dir);
  }

  @AfterAll
  static void stop() throws IOException {
    if (machine != null) {
      machine.close();
    }
  }

  @BeforeEach
  void reset() throws IOException {
    machine.reset();
  }

  @Test
  void getentGetsAddressesAndAliases() {
    assertThat(getent("ahosts", "Alias.Moved.Example.com"))
        .contains("192.0.2.1 STREAM", "192.0.2.2 STREAM", "2001:db8::1 STREAM")
        .contains("STREAM www.example.org");
    assertThat(getent("ahostsv4", "www.unsigned.com")).contains("192.0.2.1").doesNotContain("::");
    assertThat(getent("hosts", "alias.moved.example.com"))
        .isEqualTo("2001:db8::1 www.example.org alias.moved.example.com alias.example.org");
    assertThat(getent("hosts", "mail.p256.com")).isEqualTo("192.0.2.25 mail.p256.com");
    assertThat(getent("hosts", "in-hosts")).startsWith("192.0.2.200");
  }

  @Test
  void curlAndGetentGetNothingFromALiar() {
    List<String> curl = List.of("curl", "-qsS", "--noproxy", "*", "http://" + WWW);
    Transport plain = zones.unbound.transport();
    for (Transport honest : List.of(zones.gateway(), plain)) {
      machine.gateways[0] = honest;
      assertThat(machine.run(curl).ok().out()).isEqualTo("Hello");
    }
    ZoneSigner evil = zones.zoneSigner("evil.com.");
    String forged = WWW + ". A 192.0.2.1";
    for (Consumer<Message> lie :
        List.<Consumer<Message>>of(
            answering(WWW + " A", Dns.records(forged)),
            answering(WWW + " A", evil.signed(forged)),
            answering(WWW + " A", Dns.records(WWW + ". CNAME www.unsigned.com.")),
            answering(WWW + " AAAA", Dns.records(WWW + ". AAAA 2001:db8::1")),
            reply -> Dns.drop(reply, record -> record.getType() == Type.RRSIG),
            reply -> Dns.drop(reply, inSet("example.com DS")))) {
      for (Transport liar : List.of(zones.lying(lie), editing(plain, lie))) {
        machine.gateways[0] = liar;
        assertThat(machine.run(curl).exit()).as("could not resolve").isEqualTo(6);
        assertThat(machine.run("getent", "ahosts", WWW)).isEqualTo(new Run(2, "", ""));
      }
    }
  }

  @Test
  void aFailureDoesNotFallThroughUnderTheManualsLineForALaterSource() throws IOException {
    machine.write("etc/hosts", "192.0.2.200 in-hosts www.expired.org " + WWW + "\n");
    try {
      machine.write("etc/nsswitch.conf", "hosts: csprop files\n");
      assertThat(getent("ahostsv4", "www.expired.org")).startsWith("192.0.2.200");
      machine.write("etc/nsswitch.conf", "hosts: csprop [!NOTFOUND=return] files\n");
      assertThat(getent("ahostsv4", "in-hosts")).startsWith("192.0.2.200");
      assertThat(machine.run("getent", "ahosts", "www.expired.org").out()).isEmpty();
      assertThat(machine.run("LD_LIBRARY_PATH=", "getent", "ahosts", "www.expired.org"))
          .as("with no module")
          .isEqualTo(new Run(2, "", ""));
      machine.write("etc/csprop/lookup.conf", "a mistake\n");
      assertThat(machine.run("getent", "ahosts", WWW)).isEqualTo(new Run(2, "", ""));
    } finally {
      machine.write("etc/hosts", "192.0.2.200 in-hosts\n");
    }
  }

  /** A sanitizer's own allocator can be left locked by a fork among threads. */
  @ParameterizedTest
  @CsvSource({"ASAN, threads", "TSAN, threads", "RELEASE, forks", "ARMHF, threads"})
  void threadsAndChildrenResolveAtOnce(LinuxBuild build, String mode) {
    machine.gateways[0] =
        zones.lying(answering("mail.p256.com A", Dns.records("mail.p256.com. A 192.0.2.66")));
    List<String> names = List.of(WWW, "alias.unsigned.org", "gone.example.com", "mail.p256.com");
    Run run = machine.run(build, "resolve-names", mode, names).ok();
    assertThat(run.err()).isEmpty();
    assertThat(run.out().lines().collect(Collectors.groupingBy(s -> s, Collectors.counting())))
        .isEqualTo(
            Map.of(
                WWW + " found 2 391",
                mode.equals("forks") ? 33L : 25L,
                "alias.unsigned.org found 2 391",
                24L,
                "gone.example.com absent 0 0",
                24L,
                "mail.p256.com failed 0 0",
                24L));
  }

  @ParameterizedTest
  @CsvSource({"true, 127.0.0.1", "false, 127.0.0.1", "false, 127.0.0.2"})
  void theSmallestStackIsEnough(boolean hasProofs, String gateway) throws IOException {
    machine.gateways[0] = hasProofs ? zones.gateway() : zones.unbound.transport();
    machine.write("etc/csprop/lookup.conf", "timeout = 60\ngateway = " + gateway);
    machine.write("share/dns/root.ds", zones.keySigner(".").key() + "\n");
    try (Machine.Program program = machine.start(RELEASE)) {
      for (String name :
          List.of(
              WWW,
              "www.p256.com",
              "www.p384.org",
              "www.ed25519.org",
              "alias.moved.example.com",
              "www.unsigned.com")) {
        assertThat(program.say("s " + name)).startsWith(name + " found 3 ");
      }
      assertThat(program.say("s gone.example.com")).contains(" absent ");
    }
  }

  @Test
  void aClockThatIsTooEarlyOrWouldWrapFailsBeforeAnyQuery() throws IOException {
    long decade = 3650L * 86400;
    try (Machine.Program program = machine.start(RELEASE)) {
      for (long error : List.of(-decade, 1L << 31, 1L << 32, -(1L << 32))) {
        program.say("t " + error);
        assertThat(program.resolve(4, WWW)).as("%d seconds off", error).isEqualTo("failed");
        assertThat(machine.asked).as("%d seconds off", error).isEmpty();
      }
      program.say("t 0");
      assertThat(program.resolve(4, WWW)).isEqualTo("found 2");
    }
  }

  @Test
  void aThreadIsCancelledOnlyAfterItsLookup() throws IOException {
    try (Machine.Program program = machine.start(RELEASE)) {
      assertThat(program.say("c " + WWW)).startsWith(WWW + " found 2 ");
    }
  }

  @Test
  void itOutlastsSignalsRaisesNoneAndLeavesNoDescriptorToAnExec() throws IOException {
    String preload = "LD_PRELOAD=" + RELEASE.directory().resolve("libstrict_calls.so");
    try (Machine.Program program = machine.start(RELEASE, preload)) {
      assertThat(program.resolve(0, WWW)).isEqualTo("found 3");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "etc/csprop/lookup.conf, true",
    "etc/csprop, true",
    "share/dns/root.ds, true",
    "etc/resolv.conf, false"
  })
  void aLinkToNothingIsAMistakeExceptAsResolvConf(String file, boolean isMistake)
      throws IOException {
    Path link = dir.resolve(file);
    Path kept = Files.move(link, dir.resolve("kept"));
    try {
      Files.createSymbolicLink(link, Path.of("gone"));
      Run run = machine.run(ASAN, "csprop-lookup", WWW);
      if (isMistake) {
        run.isMistake(file + " is a symbolic link to nothing");
      }
      assertThat(run.exit()).isEqualTo(isMistake ? 2 : 0);
      assertThat(machine.run("getent", "hosts", WWW).exit()).isEqualTo(isMistake ? 2 : 0);
    } finally {
      Files.deleteIfExists(link);
      Files.move(kept, link);
    }
  }

  @Test
  void aPrimeServesManyLookupsButNoneAfterAFork() throws IOException {
    try (Machine.Program program = machine.start(ASAN)) {
      assertThat(program.resolve(4, "www.wrongds.org")).isEqualTo("failed");
      assertThat(program.say("entropy")).isEqualTo("64");
      assertThat(program.resolve(4, WWW)).isEqualTo("found 2");
      assertThat(program.say("entropy")).isEqualTo("0");
      for (String step : List.of("fork", "exit")) {
        assertThat(program.say(step)).isEqualTo(step.equals("fork") ? "child" : "parent");
        assertThat(program.resolve(4, WWW)).isEqualTo("found 2");
        assertThat(program.say("entropy")).isEqualTo("64");
      }
    }
  }

  @Test
  void withNoEntropyItVerifiesInFull() throws IOException {
    List<Message> replies = new CopyOnWriteArrayList<>();
    machine.gateways[0] = zones.tampering(replies::add);
    try (Machine.Program program = machine.start(ASAN, "NO_ENTROPY=")) {
      assertThat(program.resolve(4, WWW)).isEqualTo("found 2");
    }
    assertThat(ProofOption.entries(replies.get(0))).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    // A single label takes the list first, and goes on only past names that do not exist.
    "mail, unsigned.org example.com, 0, found 1, mail.unsigned.org",
    "mail, com local example.com, 4, found 1, mail.com mail.example.com",
    "gone, example.com, 0, absent, gone.example.com gone",
    "www, expired.org example.com, 0, failed, www.expired.org",
    "text, example.com evil.com, 4, absent, text.example.com",
    // A dotted name is first taken as written.
    "www.example.com, evil.com, 0, found 3, www.example.com",
    "a.wild, example.com, 4, found 1, a.wild a.wild.example.com",
    "a.wild., example.com, 4, absent, a.wild",
    "www.expired.org, wild.evil.com, 0, failed, www.expired.org",
    "mail.example.com, wild.evil.com, 6, absent, mail.example.com",
    "dangling.example.com, wild.evil.com, 4, absent, dangling.example.com",
    // These never leave the device.
    "secret.onion, wild.evil.com, 0, absent, ''",
    "localhost, wild.evil.com, 0, found 2, ''",
    "a..b, wild.evil.com, 0, absent, ''"
  })
  void theSearchListCannotSteerALookup(
      String name, String search, int family, String outcome, String asked) throws IOException {
    machine.write("etc/resolv.conf", "domain evil.com\nsearch " + search + "\n");
    try (Machine.Program program = machine.start(ASAN)) {
      assertThat(program.resolve(family, name)).isEqualTo(outcome);
    }
    assertThat(machine.asked.stream().filter(n -> n.startsWith(name.split("\\.")[0])).distinct())
        .containsExactly(asked.isEmpty() ? new String[0] : asked.split(" "));
  }

  @Test
  void aGatewayThatFailsEndsTheSearchButNotForTheOtherFamily() throws IOException {
    machine.write("etc/resolv.conf", "search wild.evil.com\n");
    try (Machine.Program program = machine.start(ASAN)) {
      machine.gateways[0] = zones.tampering(failing(WWW + " A"));
      assertThat(program.resolve(0, WWW)).isEqualTo("failed");
      machine.gateways[0] = zones.tampering(failing(WWW + " AAAA"));
      assertThat(program.resolve(0, WWW)).isEqualTo("found 2");
      machine.gateways[0] = zones.tampering(failing("text.example.com AAAA"));
      assertThat(program.resolve(0, "text.example.com")).isEqualTo("failed");
    }
  }

  @Test
  void reverseLookupsAreValidatedAndGiveOnlyHostNames() {
    String nibbles = "1" + ".0".repeat(23) + ".8.b.d.0.1.0.0.2.ip6.arpa";
    String lan = "7.2.0.192.in-addr.arpa";
    String signed = "2.0.18.198.in-addr.arpa";
    List<Record> byRoot = zones.zoneSigner(".").signed(signed + ". PTR " + WWW + ".");
    machine.gateways[0] =
        zones.tampering(
            pointing(lan, "nas.lan.")
                .andThen(answering(signed + " PTR", byRoot))
                .andThen(pointing(nibbles, "six.lan."))
                .andThen(pointing("8.2.0.192.in-addr.arpa", "a\\;reboot.lan."))
                .andThen(pointing("9.2.0.192.in-addr.arpa", "-rf.lan."))
                .andThen(pointing("1.0.18.198.in-addr.arpa", "bank.example.com.")));
    assertThat(getent("hosts", "198.18.0.2")).isEqualTo("198.18.0.2 " + WWW);
    assertThat(getent("hosts", "192.0.2.7")).isEqualTo("192.0.2.7 nas.lan");
    assertThat(getent("hosts", "::ffff:192.0.2.7")).endsWith(" nas.lan");
    assertThat(getent("hosts", "2001:db8::1")).isEqualTo("2001:db8::1 six.lan");
    assertThat(getent("hosts", "127.0.0.1")).isEqualTo("127.0.0.1 localhost");
    for (String address : List.of("192.0.2.8", "192.0.2.9", "198.18.0.1")) {
      assertThat(machine.run("getent", "hosts", address)).isEqualTo(new Run(2, "", ""));
    }
  }

  @Test
  void aLongAnswerFitsTheCallersBuffer() {
    String name = "many.unsigned.com";
    List<Record> many =
        IntStream.range(0, 200).mapToObj(i -> Dns.record(name + ". A 10.0.0." + i)).toList();
    machine.gateways[0] = zones.lying(answering(name + " A", many));
    assertThat(machine.run(ASAN, "resolve-names", "threads", name).ok().out().lines())
        .hasSize(25)
        .allMatch(line -> line.startsWith(name + " found 64 "));
  }

  @Test
  void aRunningProgramFollowsItsFiles() throws IOException {
    machine.gateways[0] =
        zones.tampering(answering("nas.lan A", Dns.records("nas.lan. A 10.0.0.1")));
    try (Machine.Program program = machine.start(ASAN)) {
      assertThat(program.resolve(4, "nas.lan")).isEqualTo("failed");
      machine.write("etc/csprop/lookup.conf", "negative-anchor = lan\ntimeout = 60\n");
      assertThat(program.resolve(4, "nas.lan")).isEqualTo("found 1");
      machine.write("etc/resolv.conf", "nameserver ::1\n");
      assertThat(program.resolve(4, "nas.lan")).isEqualTo("absent");

      // The keys that it remembers go with the anchor that vouched for them.
      assertThat(program.resolve(4, WWW)).isEqualTo("found 2");
      machine.write("share/dns/root.ds", ". IN DS 1 8 2 " + "ab".repeat(32));
      assertThat(program.resolve(4, WWW)).isEqualTo("failed");
      machine.write("share/dns/root.ds", zones.ds("."));
      assertThat(program.resolve(4, WWW)).isEqualTo("found 2");
      Files.delete(dir.resolve("share/dns/root.ds"));
      assertThat(program.resolve(4, WWW)).as("under the built-in anchors").isEqualTo("failed");
    }
  }

  @Test
  void aRunningProgramStaysWithTheGatewayThatWorks() throws IOException {
    machine.write("etc/resolv.conf", "nameserver 127.0.0.9\nnameserver 127.0.0.1\nnameserver ::1");
    machine.gateways[0] = zones.tampering(reply -> Dns.drop(reply, r -> r.getType() == Type.RRSIG));
    try (Machine.Program program = machine.start(ASAN)) {
      assertThat(program.resolve(4, WWW)).isEqualTo("found 2");
      machine.asked.clear();
      assertThat(program.resolve(4, WWW)).isEqualTo("found 2");
      assertThat(machine.asked).hasSize(1);
      machine.gateways[0] = zones.gateway();
      machine.gateways[1] = zones.tampering(failing(WWW + " A"));
      assertThat(program.resolve(4, WWW)).isEqualTo("found 2");
    }
  }

  @Test
  void theCommandReadsTheSameFiles() throws IOException {
    assertThat(machine.run(RELEASE, "csprop-lookup", WWW).ok().out()).contains("secure (NOERROR)");
    machine.write("etc/csprop/lookup.conf", "gateway = [::1]:53\ntimeout = 60");
    machine.gateways[0] = zones.tampering(failing(WWW + " A"));
    machine.run(RELEASE, "csprop-lookup", WWW).ok();
    machine.write("share/dns/root.ds", "");
    machine.run(RELEASE, "csprop-lookup", WWW).isMistake("/usr/share/dns/root.ds", "no DS");
  }

  private static String getent(String database, String key) {
    Run run = machine.run("getent", database, key).ok();
    assertThat(run.err()).isEmpty();
    return run.out().replaceAll(" +", " ").strip();
  }

  private static Consumer<Message> pointing(String name, String target) {
    return answering(name + " PTR", Dns.records(name + ". PTR " + target));
  }
}
