package org.csprop.release;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.csprop.testkit.Needs;
import org.csprop.testkit.Run;

/** The release archive, unpacked in a path with a space and run on Java 11. */
final class Release implements AutoCloseable {
  static final Path PROJECT = Path.of("..").toAbsolutePath().normalize();

  final Path archive;
  final Path home;
  final Path java11;
  private final Path work;
  private final Servers servers = new Servers();

  Release(Path work) throws IOException {
    this(work, "else where");
  }

  Release(Path work, String directory) throws IOException {
    this.work = work;
    java11 = Needs.java11();
    assertThat(Run.program(work, java(), "-version").ok().err()).contains("version \"11.");

    archive = archive("");
    home = unpack(archive, work.resolve(directory));
  }

  /**
   * Returns an archive, whose kind is nothing, "device-" or "maven-". They are packed once for each
   * build, by whichever of the tests' JVMs comes first.
   */
  static Path archive(String kind) throws IOException {
    Needs.program("zip");
    Path target = Path.of("target").toAbsolutePath();
    Path built = PROJECT.resolve("csprop-bench/target/csprop-bench.jar");
    Path out = target.resolve("the out " + Files.getLastModifiedTime(built).toMillis());
    String once = "[ -e \"$1/csprop-bench.jar\" ] || \"$0\" --no-build \"$1\"";
    Run.program(target, "flock", target, "sh", "-c", once, PROJECT.resolve("scripts/release"), out)
        .ok();
    try (DirectoryStream<Path> found =
        Files.newDirectoryStream(out, "csprop-" + kind + "[0-9]*.tar.gz")) {
      return found.iterator().next();
    }
  }

  static Path unpack(Path archive, Path directory) throws IOException {
    Run.program(Files.createDirectory(directory), "tar", "-xzf", archive, "--strip-components=1")
        .ok();
    return directory;
  }

  String java() {
    return java11.resolve("bin/java").toString();
  }

  /** Runs a launcher. The line is split at spaces, and the rest is passed whole. */
  Run run(String line, Object... more) {
    return Run.program(work, "env", command(line), more);
  }

  /** Starts a server on a free port, and returns that. */
  int serve(String line) throws IOException, InterruptedException {
    return servers.start(work, "env", command(line));
  }

  @Override
  public void close() {
    servers.close();
  }

  private List<Object> command(String line) {
    List<String> words = List.of(line.split(" "));
    return List.of(
        "JAVA_HOME=" + java11,
        "XDG_CACHE_HOME=" + work.resolve("cache"),
        "JAVA_OPTS=-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
        home.resolve("bin").resolve(words.get(0)),
        words.subList(1, words.size()));
  }
}
