package org.csprop.arduino;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.csprop.testkit.Native;
import org.csprop.testkit.Needs;
import org.csprop.testkit.Run;

/** Builds for a Mega 2560 as a user does. */
final class Mega {
  private Mega() {}

  /** Installs the zip in a directory, and returns the folder of its examples. */
  static Path install(Path dir) {
    Needs.program("zip");
    String zip = Run.program(dir, Native.SCRIPTS.resolve("arduino-zip").toString(), ".").ok().out();
    Run.program(dir, "unzip", zip.strip(), "-d", "libraries").ok();
    return dir.resolve("libraries/CSProp/examples");
  }

  /** Compiles a sketch with the library that is installed there, and returns the program. */
  static Path compile(Path dir, Path folder) throws IOException {
    String sketch = folder.getFileName().toString();
    Path build = Files.createDirectory(dir.resolve("build"));
    Run compiled =
        Run.program(
            dir,
            "arduino-builder",
            "-hardware /usr/share/arduino/hardware -hardware /usr/share/arduino-builder".split(" "),
            "-tools /usr/bin -fqbn arduino:avr:mega:cpu=atmega2560 -warnings all".split(" "),
            "-prefs=compiler.cpp.extra_flags=-DDECIMAL_DIG=__DECIMAL_DIG__",
            List.of("-libraries", dir.resolve("libraries"), "-build-path", build),
            folder.resolve(sketch + ".ino"));
    assertThat(compiled.ok().err().lines())
        .noneMatch(line -> line.matches(".*(CSProp|sketch).*warning.*"));
    return build.resolve(sketch + ".ino.elf");
  }

  static String simulator() {
    if (!Files.exists(Path.of("/usr/include/simavr/sim_avr.h"))) {
      Needs.missing("libsimavr-dev");
    }
    return Native.build("host/simulator").toString();
  }
}
