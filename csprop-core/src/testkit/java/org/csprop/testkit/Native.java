package org.csprop.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;

/** The Arduino library's builds for the host and for the emulator. */
public final class Native {
  public static final Path LIBRARY = Path.of("../arduino/CSProp").toAbsolutePath().normalize();
  public static final Path SCRIPTS = LIBRARY.resolve("../../scripts").normalize();

  private Native() {}

  /** Builds a file of arduino/build, such as {@code host/driver}, and returns its path. */
  public static Path build(String target) {
    return build(LIBRARY, target);
  }

  /** Likewise, for another copy of the library. */
  public static Path build(Path library, String target) {
    Needs.program(
        switch (target.split("/")[0]) {
          case "host", "secrecy" -> "clang++";
          case "avr" -> "avr-g++";
          default -> "arm-none-eabi-g++";
        });
    alone(library.resolve("extras"), "make", "--jobs=2", "../../build/" + target);
    return library.resolve("../build/" + target).normalize();
  }

  /** Returns the interpreter that has the emulator. */
  public static String python() {
    return build("venv/ready").resolveSibling("bin/python").toString();
  }

  /** Runs a fuzzer from a fixed seed, for some runs or for {@code -Dcsprop.fuzzSeconds}. */
  public static void fuzz(String target, Path corpus, int runs)
      throws IOException, InterruptedException {
    Integer seconds = Integer.getInteger("csprop.fuzzSeconds");
    String limit = seconds == null ? "-runs=" + runs : "-max_total_time=" + seconds;
    Process fuzzer =
        Run.builder(
                corpus, build("host/" + target).toString(), "-seed=1", "-timeout=30", limit, ".")
            .redirectErrorStream(true)
            .start();
    String report = new String(fuzzer.getInputStream().readAllBytes(), UTF_8);
    assertThat(fuzzer.waitFor()).as(report).isZero();
    assertThat(report).containsPattern("Done \\d+ runs");
  }

  /** Builds an example, or a sketch in arduino/build/sketches, for the emulator. */
  public static Path sketch(String name) {
    Needs.program("dpkg-source");
    alone(LIBRARY, SCRIPTS.resolve("debian-sources"), "bearssl");
    return build("thumb/" + name + ".elf");
  }

  /** Modules are tested side by side, and share arduino/build. */
  private static void alone(Path directory, Object... command) {
    Run.program(directory, "flock", LIBRARY, command).ok();
  }
}
