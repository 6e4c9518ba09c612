package org.csprop.arduino;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.csprop.testkit.Native;
import org.csprop.testkit.Needs;
import org.csprop.testkit.Run;

/**
 * Builds for a Mega 2560 as a user does. Every sketch takes its turn in one folder, so that the
 * builder compiles the library and the core only once.
 */
final class Mega {
  private static Path home;

  private Mega() {}

  /** Returns the files of an example, as the zip has them. */
  static List<Path> example(String name) throws IOException {
    return filesIn(home().resolve("libraries/CSProp/examples/" + name));
  }

  /** Compiles the sketch of these files, and returns a program that lasts until the next one. */
  static Path compile(List<Path> files) throws IOException {
    Path folder = Files.createDirectories(home().resolve("Sketch"));
    for (Path earlier : filesIn(folder)) {
      Files.delete(earlier);
    }
    for (Path file : files) {
      String name = file.getFileName().toString();
      Files.copy(file, folder.resolve(name.endsWith(".ino") ? "Sketch.ino" : name));
    }
    Path build = Files.createDirectories(home.resolve("build"));
    Run compiled =
        Run.program(
            home,
            "arduino-builder",
            "-hardware /usr/share/arduino/hardware -hardware /usr/share/arduino-builder".split(" "),
            "-tools /usr/bin -fqbn arduino:avr:mega:cpu=atmega2560 -warnings all".split(" "),
            "-prefs=compiler.cpp.extra_flags=-DDECIMAL_DIG=__DECIMAL_DIG__",
            List.of("-libraries", home.resolve("libraries"), "-build-path", build),
            folder.resolve("Sketch.ino"));
    assertThat(compiled.ok().err().lines())
        .noneMatch(line -> line.matches(".*(CSProp|[Ss]ketch).*warning.*"));
    return build.resolve("Sketch.ino.elf");
  }

  static String simulator() {
    if (!Files.exists(Path.of("/usr/include/simavr/sim_avr.h"))) {
      Needs.missing("libsimavr-dev");
    }
    return Native.build("host/simulator").toString();
  }

  /** Installs the zip afresh, once. */
  private static Path home() throws IOException {
    if (home == null) {
      Needs.program("zip");
      Path dir = Files.createTempDirectory(Path.of("target").toAbsolutePath(), "mega");
      Run zip = Run.program(dir, Native.SCRIPTS.resolve("arduino-zip").toString(), ".").ok();
      Run.program(dir, "unzip", zip.out().strip(), "-d", "libraries").ok();
      home = dir;
    }
    return home;
  }

  private static List<Path> filesIn(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.toList();
    }
  }
}
