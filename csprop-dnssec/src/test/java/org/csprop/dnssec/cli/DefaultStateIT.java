package org.csprop.dnssec.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.csprop.dnssec.fixture.Dns;
import org.csprop.dnssec.fixture.Hierarchy;
import org.csprop.dnssec.fixture.Service;
import org.csprop.dnssec.transport.Transports;
import org.csprop.testkit.Daemon;
import org.csprop.testkit.Needs;
import org.csprop.testkit.Run;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.xbill.DNS.Flags;
import org.xbill.DNS.Message;

/** Where the daemon keeps its state when nobody tells it. */
class DefaultStateIT {
  private final Hierarchy zones = Hierarchy.get();
  @TempDir private Path dir;

  @ParameterizedTest
  @CsvSource({
    "/unit:/other, /xdg, /home, /unit",
    "'', /xdg, /home, /xdg/csprop",
    "'', relative, /home, /home/.local/state/csprop",
    "'', '', '', /passwd/.local/state/csprop"
  })
  void theDirectoryFollowsSystemdAndThenXdg(String unit, String xdg, String home, Path expected) {
    var environment = Map.of("STATE_DIRECTORY", unit, "XDG_STATE_HOME", xdg, "HOME", home);
    assertThat(StateOptions.directory(environment, "/passwd")).contains(expected);
    assertThat(StateOptions.directory(Map.of(), "?")).isEmpty();
  }

  @Test
  void aHomeThatTheLocaleCannotSpellIsPassedOver() {
    String home = "/home/jos" + Character.MIN_HIGH_SURROGATE;
    assertThat(StateOptions.directory(Map.of("STATE_DIRECTORY", "/unit", "HOME", home), home))
        .contains(Path.of("/unit"));
    assertThat(StateOptions.directory(Map.of("HOME", home), home)).isEmpty();
  }

  @Test
  void twoDaemonsStoreWhatTheySeeAndAReadOnlyDiskStillServes() throws Exception {
    try (Service first = daemon(List.of());
        Service second = daemon(List.of())) {
      second.process().await(log -> stored().filter(s -> s.contains("DNSKEY")).count() == 2);
      assertThat(isSecure(first)).isTrue();
      assertThat(first.process().log() + second.process().log()).doesNotContain("anchors");
    }
    String readOnly = "mount --bind -o ro state state && exec \"$@\"";
    Needs.namespaces();
    try (Service third = daemon(List.of("unshare", "-rm", "sh", "-c", readOnly, "sh"))) {
      assertThat(isSecure(third)).isTrue();
    }
  }

  @Test
  void withNoStateOrAFixedTimeNothingIsStored() throws Exception {
    Files.writeString(dir.resolve("conf"), "state = named.state\n");
    try (Service none = daemon(List.of(), "--config", "conf", "--no-state");
        Service fixed = daemon(List.of(), "--time", Instant.now())) {
      assertThat(List.of(isSecure(none), isSecure(fixed))).containsOnly(true);
    }
    assertThat(dir.resolve("state")).doesNotExist();
    assertThat(dir.resolve("named.state")).doesNotExist();
    Run.inProcess(new ValidatorMain(), "serve", "--gateway=127.0.0.1:1", "--state=a", "--no-state")
        .isMistake("--state", "--no-state");
  }

  private Service daemon(List<String> wrapper, Object... options) throws Exception {
    List<Object> serve =
        List.of("serve", "--listen=127.0.0.1:0", "--gateway", zones.unbound.address());
    List<Object> environment = List.of("-u", "STATE_DIRECTORY", "XDG_STATE_HOME=" + dir + "/state");
    Object[] command = {wrapper, Run.java(), Service.VALIDATOR, serve, "-a", zones.anchorFile};
    return new Service(new Daemon(dir, Service::isReady, "env", environment, command, options));
  }

  private Stream<String> stored() throws IOException {
    Stream.Builder<String> states = Stream.builder();
    try (var files = Files.newDirectoryStream(dir.resolve("state/csprop"), "*.state")) {
      for (Path file : files) {
        states.add(Files.readString(file));
      }
    }
    return states.build();
  }

  private static boolean isSecure(Service daemon) throws IOException {
    byte[] query = Dns.query("org SOA").toWire();
    var client = Transports.udpFirst(daemon.address(), Duration.ofSeconds(60));
    return new Message(client.exchange(query)).getHeader().getFlag(Flags.AD);
  }
}
