package org.csprop.arduino;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.csprop.cli.aq.AqCommand;
import org.csprop.testkit.Native;
import org.csprop.testkit.Run;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The example, from {@code aq header} to {@code aq open}. */
class SealedSensorTest {
  private static final int LEAST_FREE = 1536;

  @TempDir Path dir;

  @BeforeEach
  void provision() throws IOException {
    AqNodes.writeFiles(dir);
  }

  /** The core's interrupts run too, and the sketch has no heap. */
  @Test
  void onAMegaItCountsItsStartsAndFitsTheRam() throws IOException {
    List<Path> files = new ArrayList<>(Mega.example("SealedSensor"));
    AqNodes.writeHeader(dir, "Designated", "kNode", dir.resolve("node.h"));
    files.add(dir.resolve("node.h"));
    Path elf = Mega.compile(files);
    Run first = Run.program(dir, Mega.simulator(), elf, "--lines", 1, "eeprom").ok();
    Run second = Run.program(dir, Mega.simulator(), elf, "--lines", 1, "eeprom").ok();

    assertThat(List.of(first.out(), second.out()))
        .doesNotHaveDuplicates()
        .allSatisfy(line -> assertThat(opened(line)).isEqualTo("A0=0000\n"));
    assertThat(HexFormat.of().formatHex(Files.readAllBytes(dir.resolve("eeprom"))))
        .startsWith("00000002fffffffd00000002fffffffdffff");
    assertThat(Run.program(dir, "avr-nm", elf).ok().out()).doesNotContain("malloc");
    assertThat(figure(first.err(), "data") + figure(first.err(), "stack"))
        .isBetween(2048, 8192 - LEAST_FREE);
    assertThat(figure(first.err(), "flash"))
        .as("beside the bootloader")
        .isBetween(160 << 10, 248 << 10);
  }

  @Test
  void onAnMkrItSealsOnlyWithEntropy() throws IOException {
    Path folder =
        Files.createDirectories(Native.LIBRARY.resolve("../build/sketches/Sensor").normalize());
    Files.copy(
        Native.LIBRARY.resolve("examples/SealedSensor/SealedSensor.ino"),
        folder.resolve("Sensor.ino"),
        StandardCopyOption.REPLACE_EXISTING);
    Files.deleteIfExists(folder.resolve("node.h"));
    AqNodes.writeHeader(dir, "Designated", "kNode", folder.resolve("node.h"));
    assertThat(opened(onAnMkr("Sensor", "--locked").out())).isEqualTo("A0=0512\n");
    Path script = Native.SCRIPTS.resolve("m0/examples.py");
    String outcome = Run.program(dir, Native.python(), script, Native.sketch("Sensor")).ok().out();
    assertThat(figure(outcome, "free")).isGreaterThan(LEAST_FREE);
    assertThat(onAnMkr("Sensor").out()).startsWith("not sealed: entropy is absent");
  }

  @Test
  void asItShipsItHasNoKey() {
    assertThat(onAnMkr("SealedSensor", "--locked").out()).startsWith("no key: write node.h");
  }

  private Run onAnMkr(String sketch, String... options) {
    Path script = Native.SCRIPTS.resolve("m0/sketch.py");
    return Run.program(dir, Native.python(), script, Native.sketch(sketch), "--loop", options).ok();
  }

  private String opened(String line) throws IOException {
    Path sealed = Files.write(dir.resolve("sealed"), HexFormat.of().parseHex(line.strip()));
    Path out = dir.resolve("opened");
    Files.deleteIfExists(out);
    Run.inProcess(
            new AqCommand(),
            List.of("open", "--key", dir.resolve("bob.key"), "--from", "alice"),
            List.of("--peer", dir.resolve("alice.pub"), "--out", out, sealed))
        .ok();
    return Files.readString(out);
  }

  private static int figure(String json, String name) {
    Matcher figure = Pattern.compile('"' + name + "\": (\\d+)").matcher(json);
    assertThat(figure.find()).isTrue();
    return Integer.parseInt(figure.group(1));
  }
}
