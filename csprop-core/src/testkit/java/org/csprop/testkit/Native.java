package org.csprop.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;

/** The Arduino library's builds for the host and for the emulator. */
public final class Native {
  public static final Path LIBRARY = Path.of("../arduino/CSProp").toAbsolutePath().normalize();
  public static final Path SCRIPTS = LIBRARY.resolve("../../scripts").normalize();

  private Native() {}

  /** Builds a file of arduino/build, such as {@code host/driver}, and returns its path. */
  public static Path build(String target) {
    Needs.program(target.startsWith("host") ? "clang++" : "arm-none-eabi-g++");
    Run.program(LIBRARY.resolve("extras"), "make", "--jobs=2", "../../build/" + target).ok();
    return LIBRARY.resolve("../build/" + target).normalize();
  }

  /** Returns the interpreter that has the emulator. */
  public static String python() {
    return build("venv/ready").resolveSibling("bin/python").toString();
  }

  /** Runs a fuzzer from a fixed seed, starting with the inputs in a directory. */
  public static void fuzz(String target, Path corpus, int runs) {
    Run run =
        Run.program(corpus, build("host/" + target).toString(), "-seed=1", "-runs=" + runs, ".");
    assertThat(run.ok().err()).contains("Done " + runs + " runs");
  }
}
