package org.csprop.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;

/** Checks the class files in a jar. */
public final class Bytecode {
  private static final int JAVA_11 = 55;

  private Bytecode() {}

  /** Asserts that no class in a built jar, ours or a library's, needs a newer Java. */
  public static void assertJava11(String jar) throws IOException {
    try (JarFile file = new JarFile(Path.of("target", jar).toFile())) {
      List<JarEntry> classes = file.stream().filter(e -> e.getName().endsWith(".class")).toList();
      assertThat(classes).isNotEmpty();
      for (JarEntry entry : classes) {
        try (InputStream in = file.getInputStream(entry)) {
          assertThat((int) in.readNBytes(8)[7]).as(entry.getName()).isLessThanOrEqualTo(JAVA_11);
        }
      }
    }
  }
}
