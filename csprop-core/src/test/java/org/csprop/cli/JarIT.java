package org.csprop.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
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
    assertThat(csprop("verify --key key --proof proof sig").exit()).isEqualTo(1);
  }

  @Test
  void theJarRunsOnJava11() throws IOException {
    Bytecode.assertJava11("csprop.jar");
  }

  private Run csprop(String line) {
    return Run.jar(dir, "csprop.jar", (Object) line.split(" "));
  }
}
