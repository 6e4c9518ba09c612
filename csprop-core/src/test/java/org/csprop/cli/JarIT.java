package org.csprop.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.csprop.testkit.Bytecode;
import org.csprop.testkit.Run;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JarIT {
  @TempDir Path dir;

  @Test
  void theJarProvesAndVerifies() throws IOException {
    Files.writeString(dir.resolve("msg"), "hello");
    csprop("keygen --out key").ok();
    Run.program(dir, "openssl", "dgst", "-sha256", "-sign", "key", "-out", "sig", "msg").ok();
    csprop("propagate --key key --signature sig --out proof").ok();
    csprop("verify --key key --proof proof msg").ok();
    // Without the optimising compiler, the hash comes from another library.
    Path jar = Path.of("target", "csprop.jar").toAbsolutePath();
    String[] verify = "verify --key key --proof proof msg".split(" ");
    Run.program(dir, Run.java(), "-XX:TieredStopAtLevel=1", "-jar", jar, verify).ok();
    assertThat(csprop("verify --key key --proof proof sig").exit()).isEqualTo(1);

    String append =
        "\"$0\" -jar \"$1\" propagate --key key --signature sig --out /dev/stdout >>proof";
    Run.program(dir, "sh", "-c", append, Run.java(), jar).ok();
    assertThat(dir.resolve("proof")).hasSize(2 * 776);
  }

  @Test
  void theJarRunsOnJava11() throws IOException {
    Bytecode.assertJava11("csprop.jar");
  }

  @Test
  void theJarHoldsNothingThatOnlyServicesNeed() throws IOException {
    try (JarFile jar = new JarFile("target/csprop.jar")) {
      assertThat(jar.stream().map(JarEntry::getName))
          .noneMatch(name -> name.matches("(io/netty|io/prometheus|javax/jmdns)/.*"));
    }
  }

  @Test
  void anchorsBecomeAHeaderWithNothingOnStderr() throws IOException {
    Files.writeString(dir.resolve("root.ds"), ". IN DS 1 8 2 " + "ab".repeat(32));
    assertThat(csprop("header root.ds --out anchors.h").ok().err()).isEmpty();
    assertThat(dir.resolve("anchors.h")).content().contains("0x00, 0x01, 0x08, 0x02, 0xab,");
  }

  private Run csprop(String line) {
    return Run.jar(dir, "csprop.jar", (Object) line.split(" "));
  }
}
