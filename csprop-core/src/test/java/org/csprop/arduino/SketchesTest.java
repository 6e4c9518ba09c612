package org.csprop.arduino;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.csprop.testkit.Daemon;
import org.csprop.testkit.Native;
import org.csprop.testkit.Needs;
import org.csprop.testkit.Run;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The library as a user gets it, on a simulated Mega 2560 and an emulated Cortex-M0+. */
class SketchesTest {
  private static final String REFUSED = "refused: not shown to be signed by this key";

  @TempDir Path dir;

  @ParameterizedTest
  @CsvSource({"Benchmark, # done", "FirmwareManifest, refused"})
  void theZipsExamplesRunOnAMega(String sketch, String lastLine) throws Exception {
    assertCorrect(sketch, runOnAMega(Mega.example(sketch), lastLine));
  }

  @Test
  void theCurvesWorkOnAMega() throws Exception {
    List<Path> sketch =
        Stream.of("extras/test/Curves/Curves.ino", "extras/bench/curve_vectors.h")
            .map(Native.LIBRARY::resolve)
            .toList();
    assertThat(runOnAMega(sketch, "# ").lines())
        .endsWith("ok", "ok", "refused", "ok", "ok", "refused", "ok", "ok", "# agreed");
  }

  /** Returns what a sketch writes to Serial. */
  private String runOnAMega(List<Path> files, String lastLine) throws Exception {
    Path elf = Mega.compile(files);
    AtomicReference<String> serial = new AtomicReference<>();
    Daemon.Readiness finished =
        log -> {
          // simavr colours each line, and shows its CR and LF as dots.
          serial.set(log.replaceAll("\u001b\\[\\d+m", "").replace("..\n", "\n"));
          boolean hasCrashed = log.contains("avr_gdb_init");
          return hasCrashed || (serial.get().contains(lastLine) && serial.get().endsWith("\n"));
        };
    List<Object> simulate = List.of("-m", "atmega2560", "-f", 16_000_000, elf);
    new Daemon(dir, finished, "stdbuf", "-o0", Needs.program("simavr"), simulate).close();
    return serial.get();
  }

  @ParameterizedTest
  @ValueSource(strings = {"Benchmark", "FirmwareManifest"})
  void theExamplesRunOnACortexM0(String sketch) {
    Path elf = Native.sketch(sketch);
    Run run = Run.program(dir, Native.python(), Native.SCRIPTS.resolve("m0/sketch.py"), elf);
    assertCorrect(sketch, run.ok().out());
    assertThat(Run.program(dir, "arm-none-eabi-nm", elf).ok().out())
        .contains("csprop_dot")
        .as("a sketch that uses only RSA")
        .doesNotContainPattern("(?i)p256|p384|25519|ecdsa|curve|csprop_product");
  }

  @Test
  void aLockedChipTurnsTheWitnessOn() {
    Path elf = Native.sketch("FirmwareManifest");
    Run run =
        Run.program(dir, Native.python(), Native.SCRIPTS.resolve("m0/sketch.py"), elf, "--locked");
    assertThat(run.ok().out().lines())
        .containsExactly("checking by witness", "accepted: ok", REFUSED);
  }

  @Test
  void theLibraryUsesNoHeapAndNoExceptions() {
    assertThat(Run.program(dir, "arm-none-eabi-nm", Native.build("thumb/libcsprop.a")).ok().out())
        .contains("memcpy")
        .doesNotContain("alloc", "_Znwj\n", "_Znaj", "__cxa_throw");
  }

  @Test
  void theProofReaderSurvivesAShortFuzz() throws Exception {
    String vectors = Files.readString(Native.LIBRARY.resolve("examples/Benchmark/vectors.h"));
    String values = vectors.split("kFactoredProof512\\[] PROGMEM = \\{")[1].split("}")[0];
    ByteArrayOutputStream seed = new ByteArrayOutputStream();
    Stream.of(("0,9," + values).split(","))
        .forEach(value -> seed.write(Integer.parseInt(value.strip())));
    Files.write(dir.resolve("honest"), seed.toByteArray());
    Native.fuzz("fuzz_proof", dir, 50_000);
  }

  private static void assertCorrect(String sketch, String serial) {
    if (sketch.equals("Benchmark")) {
      assertThat(serial.lines())
          .containsSubsequence(
              "operation,method,bits,microseconds,ram_bytes,result", "# done: all correct")
          .filteredOn(
              line -> line.matches("(encrypt|verify),[^,]+,(512|1024|2048),\\d+,\\d{3,4},ok"))
          .hasSize(21);
    } else {
      assertThat(serial.lines())
          .endsWith("no entropy: checking with no secret", "accepted: ok", REFUSED);
    }
  }
}
