package org.csprop.dnssec.linux;

import static org.assertj.core.api.Assertions.assertThat;
import static org.csprop.dnssec.fixture.LinuxBuild.MUSL;
import static org.csprop.dnssec.fixture.LinuxBuild.RELEASE;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.csprop.testkit.Run;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the build of linux/ leaves, installs and packs. */
class PackageTest {
  private static final String MODULE = "libnss_csprop.so.2";

  @TempDir Path dir;

  @Test
  void theModuleExportsOnlyItsEntryPoints() {
    assertThat(symbols("--defined-only"))
        .hasSize(6)
        .allMatch(name -> name.matches("_nss_csprop_gethostby(name[234]?|addr2?)_r"));
  }

  /** So it cannot write to a program's output, and whoever starts a setuid one cannot sway it. */
  @Test
  void theModuleCannotPrintOrReadTheEnvironment() {
    assertThat(symbols("--undefined-only"))
        .contains("getrandom")
        .noneMatch(name -> name.matches(".*(env|std(out|err)|syslog|put|write|perror|res_).*"))
        .noneMatch(name -> name.matches("(__)?v?[fd]?printf.*"));
  }

  @Test
  void theyNeedOnlyLibcAndWithMuslNothing() {
    for (String file : List.of(MODULE, "csprop-lookup")) {
      assertThat(needed(RELEASE.directory().resolve(file)))
          .isNotEmpty()
          .allMatch(line -> line.matches(".*\\[(libc|ld-linux.*)\\.so.*"));
    }
    assertThat(needed(MUSL.directory().resolve("csprop-lookup"))).isEmpty();
  }

  @Test
  void bothAreInstalledAndPacked() throws IOException {
    Run.program(RELEASE.directory(), "env", "DESTDIR=" + dir, "cmake", "--install", ".").ok();
    Run.program(RELEASE.directory(), "cpack", "-B", dir.resolve("packed")).ok();
    Path deb;
    try (Stream<Path> files = Files.list(dir.resolve("packed"))) {
      deb = files.filter(file -> file.toString().endsWith(".deb")).findAny().orElseThrow();
    }
    assertThat(Run.program(dir, "dpkg-deb", "--field", deb, "Depends").ok().out())
        .matches("libc6 \\(>= [0-9.]+\\)\n");
    Run.program(dir, "dpkg-deb", "--extract", deb, "unpacked").ok();
    String triplet = Run.program(dir, "g++", "-print-multiarch").ok().out().strip();
    for (Path root : List.of(dir, dir.resolve("unpacked"))) {
      assertThat(root.resolve("usr/lib/" + triplet + "/" + MODULE)).isRegularFile();
      assertThat(Run.program(dir, root + "/usr/bin/csprop-lookup", "--help").ok().out())
          .startsWith("Usage");
    }
  }

  private static List<String> symbols(String which) {
    return Run.program(
            RELEASE.directory(), "nm", "--dynamic", "--format=just-symbols", which, MODULE)
        .ok()
        .out()
        .lines()
        .map(line -> line.replaceFirst("@.*", ""))
        .toList();
  }

  private Stream<String> needed(Path file) {
    return Run.program(dir, "readelf", "--dynamic", file)
        .ok()
        .out()
        .lines()
        .filter(line -> line.contains("NEEDED"));
  }
}
