package org.csprop.cli.service;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.csprop.cli.config.ConfigFile;
import org.csprop.testkit.Run;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The systemd units and sample config files that are shipped. */
class UnitsTest {
  private static final Path DEPLOY = Path.of("..", "deploy");
  private static final List<String> SERVICES = List.of("resolver", "validator", "tls");

  @TempDir Path dir;

  @BeforeEach
  void copyWithThisMachinesJava() throws IOException {
    for (String service : SERVICES) {
      String text =
          Files.readString(DEPLOY.resolve("systemd").resolve(unit(service).getFileName()));
      // systemd checks that the program is there.
      Files.writeString(
          unit(service), text.replaceFirst("ExecStart=\\S+", "ExecStart=" + Run.java()));
    }
  }

  @Test
  void systemdFindsNothingToSay() throws IOException {
    assertThat(verify()).isEmpty();
    // It exits with 0 for a key that it does not know, so its output is the test.
    edit("tls", "ProtectHome=", "ProtectHouse=");
    assertThat(verify()).contains("ProtectHouse");
  }

  @Test
  void everyUnitIsConfined() throws IOException {
    SERVICES.forEach(service -> security(service).ok());
    edit("tls", "CapabilityBoundingSet=", "#");
    assertThat(security("tls").exit()).isNotZero();
  }

  @Test
  void everyUnitHasASampleOfItsConfigFile() throws IOException {
    for (String service : SERVICES) {
      assertThat(unit(service))
          .content()
          .contains("--config /etc/csprop/" + service + ".conf", "ExecReload=");
      assertThat(ConfigFile.read(DEPLOY.resolve("config/" + service + ".conf")))
          .extracting(setting -> setting.name)
          .contains("listen", "metrics");
    }
  }

  private String verify() {
    List<Path> units = SERVICES.stream().map(this::unit).toList();
    Run run = Run.program(dir, "systemd-analyze", "verify", units).ok();
    return run.out() + run.err();
  }

  private Run security(String service) {
    return Run.program(
        dir, "systemd-analyze", "security", "--offline=true", "--threshold=20", unit(service));
  }

  private void edit(String service, String from, String to) throws IOException {
    Files.writeString(unit(service), Files.readString(unit(service)).replace(from, to));
  }

  private Path unit(String service) {
    return dir.resolve("csprop-" + service + ".service");
  }
}
