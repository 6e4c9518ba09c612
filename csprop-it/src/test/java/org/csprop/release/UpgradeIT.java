package org.csprop.release;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.csprop.testkit.Daemon;
import org.csprop.testkit.Needs;
import org.csprop.testkit.Run;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A running 0.1.0 gateway and device, upgraded by the changelog's own commands. */
@Timeout(600)
class UpgradeIT {
  /** The steps by which 0.1.0's release script and manual laid out a machine. */
  private static final String INSTALL =
      """
      mkdir -p /opt/csprop/bin /etc/csprop /etc/systemd/system /usr/local/bin
      cp -R "$RELEASED/deploy" /opt/csprop
      for jar in "$RELEASED"/csprop-*/target/csprop{,-resolver,-validator,-tls}.jar; do
        if [ -e "$jar" ]; then
          cp "$jar" /opt/csprop
          install "$RELEASED/scripts/launcher.sh" "/opt/csprop/bin/$(basename "$jar" .jar)"
        fi
      done
      ln -s /opt/csprop/bin/* /usr/local/bin
      """;

  @AutoClose private final Servers servers = new Servers();
  private final Path released = Needs.released();
  @TempDir Path work;

  @Test
  void configAndStateCarryOverAndEcdsaGainsProofs() throws Exception {
    Path resolverJar = Release.PROJECT.resolve("csprop-dnssec/target/csprop-resolver.jar");
    int zones =
        servers.start(
            work,
            Run.java(),
            List.of("-jar", resolverJar, "testbed", "--ecdsa", "--anchor-out", "anchor.ds"));
    int resolver = Daemon.freePort();
    int daemon = Daemon.freePort();
    Path gateway = work.resolve("gateway");
    Path device = work.resolve("device");
    try {
      install(gateway, "resolver", resolver, "upstream = 127.0.0.1:" + zones);
      install(gateway, "tls", Daemon.freePort(), "");
      install(
          device,
          "validator",
          daemon,
          "timeout = 60\ngateway = 127.0.0.1:"
              + resolver
              + "\nanchors = "
              + work.resolve("anchor.ds"));
      assertValidates(daemon);
      Path state = device.resolve("var/lib/csprop-validator/anchors.state");
      while (!Files.exists(state) || !Files.readString(state).contains("DNSKEY")) {
        Thread.sleep(100);
      }
      List<String> keys = keysIn(state);
      String config = Files.readString(device.resolve("etc/csprop/validator.conf"));
      assertThat(lookUp(device, resolver, state)).contains("\"witness\":2");

      upgrade(device, Release.archive("device-"));
      assertValidates(daemon);
      upgrade(gateway, Release.archive(""));
      assertThat(lookUp(device, resolver, state)).contains("\"witness\":6");

      assertThat(keysIn(state)).isNotEmpty().isEqualTo(keys);
      assertThat(device.resolve("etc/csprop/validator.conf")).hasContent(config);
      assertThat(device.resolve("var/cache/csprop-validator")).isDirectoryContaining("glob:**.jsa");
      assertThat(shell(device, "ls /usr/local/bin").lines())
          .containsExactly("csprop-tls", "csprop-validator");
      assertThat(shell(gateway, "/usr/local/bin/csprop-resolver --version"))
          .doesNotContain("0.1.0");
    } finally {
      for (Path machine : List.of(gateway, device)) {
        shell(machine, "systemctl stop csprop-{resolver,tls,validator}.service");
      }
    }
  }

  /** The release's own sample, with addresses on loopback. */
  private void install(Path machine, String service, int port, String settings) throws IOException {
    if (!Files.exists(machine)) {
      shell(machine, INSTALL);
    }
    String sample = Files.readString(released.resolve("deploy/config/" + service + ".conf"));
    Files.writeString(
        machine.resolve("etc/csprop/" + service + ".conf"),
        sample.replaceAll("(?m)^(listen|upstream|gateway|metrics) =.*", "")
            + "listen = 127.0.0.1:%d%nmetrics = %d%n%s%n"
                .formatted(port, Daemon.freePort(), settings));
    shell(
        machine,
        "cp /opt/csprop/deploy/systemd/%s /etc/systemd/system; systemctl daemon-reload; systemctl start %1$s"
            .formatted("csprop-" + service + ".service"));
  }

  private void upgrade(Path machine, Path archive) throws IOException {
    Files.copy(archive, machine.resolve(archive.getFileName()));
    Matcher steps =
        Pattern.compile("(?s)### Upgrading.*?```sh\n(.*?)```")
            .matcher(Files.readString(Release.PROJECT.resolve("CHANGELOG.md")));
    assertThat(steps.find()).isTrue();
    shell(machine, steps.group(1));
  }

  private String lookUp(Path machine, int resolver, Path state) throws IOException {
    return shell(
        machine,
        "/usr/local/bin/csprop-validator lookup @127.0.0.1 www.example.com --json --timeout 60 -p "
            + resolver
            + " -a /"
            + machine.relativize(state));
  }

  private void assertValidates(int port) {
    assertThat(
            Run.program(work, "dig", "-r", "@127.0.0.1", "-p", port, "+time=60", "www.example.com")
                .ok()
                .out())
        .contains("flags: qr rd ra ad;", "192.0.2.1");
  }

  private static List<String> keysIn(Path state) throws IOException {
    return Files.readAllLines(state).stream().filter(line -> line.contains("DNSKEY")).toList();
  }

  /** Runs commands whose system paths lead into the machine's directory. */
  private String shell(Path machine, String commands) throws IOException {
    List<String> environment =
        List.of(
            "MACHINE=" + Files.createDirectories(machine),
            "RELEASED=" + released,
            "JAVA_HOME=" + Needs.java11(),
            "XDG_CACHE_HOME=" + machine.resolve("cache"),
            "PATH=" + Path.of("src/test/bin").toAbsolutePath() + ":" + System.getenv("PATH"));
    String inside = commands.replaceAll("(?<![\\w/])/(opt|etc|var|usr/local)\\b", machine + "$0");
    return Run.program(machine, "env", environment, "bash", "-ec", inside).ok().out();
  }
}
