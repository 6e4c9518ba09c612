package org.csprop.release;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.csprop.testkit.Needs;
import org.csprop.testkit.Run;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The class archive that a launcher makes for itself. Whatever becomes of it, the command runs. */
class LauncherIT {
  private static final String FROM_ARCHIVE = "ValidatorMain source: shared objects file";
  private static final String THIS_JAVA = "JAVA_HOME=" + System.getProperty("java.home");

  @TempDir static Path work;
  @AutoClose private static Release release;
  @TempDir Path dir;

  @BeforeAll
  static void unpack() throws IOException {
    // Java 17 archives nothing from a jar whose path has a space.
    release = new Release(work, "home");
  }

  @Test
  void eachJvmGetsAnArchiveOfItsOwnOnce() throws IOException {
    assertThat(classesLoaded(THIS_JAVA)).contains(FROM_ARCHIVE);
    Path first = archives().get(0);
    FileTime made = Files.getLastModifiedTime(first);
    assertThat(classesLoaded("JAVA_HOME=" + release.java11)).contains(FROM_ARCHIVE);
    assertThat(classesLoaded(THIS_JAVA)).contains(FROM_ARCHIVE);
    assertThat(archives()).hasSize(2);
    assertThat(Files.getLastModifiedTime(first)).isEqualTo(made);
  }

  @Test
  void anUpgradedJarGetsANewArchiveAndOldOnesGo() throws IOException {
    classesLoaded(THIS_JAVA);
    Path old = age(archives().get(0), Duration.ofDays(40));
    age(release.home.resolve("csprop-validator.jar"), Duration.ofHours(5));
    assertThat(classesLoaded(THIS_JAVA)).contains(FROM_ARCHIVE);
    assertThat(archives()).hasSize(1).doesNotContain(old);
  }

  @Test
  void aDamagedArchiveIsMadeAgain() throws IOException {
    classesLoaded(THIS_JAVA);
    Path archive = archives().get(0);
    byte[] holed = Files.readAllBytes(archive);
    Arrays.fill(holed, 1 << 20, 2 << 20, (byte) 0);
    for (byte[] damaged : List.of(holed, Arrays.copyOf(holed, 1 << 20))) {
      Files.delete(archive);
      Files.write(archive, damaged);
      assertThat(classesLoaded(THIS_JAVA)).contains(FROM_ARCHIVE);
    }
  }

  @Test
  void anArchiveThatTheJvmRefusesIsPassedOverInSilence() {
    assertThat(lookUp(THIS_JAVA, "JAVA_OPTS=-XX:-UseCompressedOops").out()).hasLineCount(2);
  }

  @Test
  void aFailedAttemptIsRepeatedOnlyAfterAnHour() throws IOException {
    Path home = dir.resolve("failing");
    Path java = Files.createDirectories(home.resolve("bin")).resolve("java");
    Files.writeString(
        java,
        """
        #!/bin/sh
        [ "$1" != -Xshare:dump ] || [ -e mended ] || { echo >>attempts; exit 1; }
        exec '%s' "$@"
        """
            .formatted(Run.java()));
    assertThat(java.toFile().setExecutable(true)).isTrue();
    classesLoaded("JAVA_HOME=" + home);
    long attempts = Files.size(dir.resolve("attempts"));
    assertThat(classesLoaded("JAVA_HOME=" + home)).doesNotContain(FROM_ARCHIVE);
    assertThat(dir.resolve("attempts")).hasSize(attempts);
    Files.createFile(dir.resolve("mended"));
    age(inCache(".lock").get(0), Duration.ofHours(2));
    assertThat(classesLoaded("JAVA_HOME=" + home)).contains(FROM_ARCHIVE);
  }

  @Test
  void itRunsWithNowhereToWrite() throws IOException {
    Files.createFile(dir.resolve("file"));
    for (String place : List.of("XDG_CACHE_HOME=" + dir + "/file", "XDG_CACHE_HOME=relative")) {
      assertThat(classesLoaded(THIS_JAVA, place)).doesNotContain(FROM_ARCHIVE);
    }
    assertThat(dir.resolve("relative")).doesNotExist();
  }

  @Test
  void itNeitherTakesAnotherUsersArchiveNorWritesInTheirHome() throws IOException {
    if (!System.getProperty("user.name").equals("root")) {
      Needs.missing("the right to give files away");
    }
    classesLoaded(THIS_JAVA);
    for (Path given : List.of(dir.resolve("cache"), dir.resolve("cache/csprop"))) {
      Files.setAttribute(given, "unix:uid", 12345);
      assertThat(classesLoaded(THIS_JAVA)).doesNotContain(FROM_ARCHIVE);
      Files.setAttribute(given, "unix:uid", 0);
    }
    for (String mode : List.of("0770", "1777")) {
      Run.program(dir, "chmod", mode, "cache/csprop").ok();
      assertThat(classesLoaded(THIS_JAVA)).doesNotContain(FROM_ARCHIVE);
    }
    Path theirs = Files.createDirectory(dir.resolve("theirs"));
    Files.setAttribute(theirs, "unix:uid", 12345);
    classesLoaded(THIS_JAVA, "XDG_CACHE_HOME=" + theirs + "/.cache");
    assertThat(theirs).isEmptyDirectory();
    Path ours = Files.createDirectory(dir.resolve("ours"));
    for (String link : List.of("/.cache", "/csprop")) {
      Files.createSymbolicLink(Path.of(theirs + link), ours);
      classesLoaded(THIS_JAVA, "XDG_CACHE_HOME=" + theirs + (link.equals("/.cache") ? link : ""));
      assertThat(ours).isEmptyDirectory();
    }
  }

  @Test
  void theUsersOwnOptionsWin() {
    String options = "JAVA_OPTS=-XX:+UseG1GC -XX:TieredStopAtLevel=4 -XX:+PrintCommandLineFlags";
    assertThat(lookUp(THIS_JAVA, options).out())
        .contains("-XX:+UseG1GC", "-XX:TieredStopAtLevel=4", "127.0.0.1");
  }

  private String classesLoaded(String... environment) throws IOException {
    Run run = lookUp(environment, "JAVA_OPTS=-Xlog:class+load:file=loaded::filecount=0");
    assertThat(run.out()).startsWith("; localhost. A: secure").hasLineCount(2);
    assertThat(run.err()).isEmpty();
    return Files.readString(dir.resolve("loaded"));
  }

  private Run lookUp(Object... environment) {
    Path launcher = release.home.resolve("bin/csprop-validator");
    String cache = "XDG_CACHE_HOME=" + dir.resolve("cache");
    return Run.program(
            dir, "env", cache, environment, launcher, "lookup", "@127.0.0.1", "localhost")
        .ok();
  }

  private List<Path> archives() throws IOException {
    return inCache(".jsa");
  }

  private List<Path> inCache(String ending) throws IOException {
    try (Stream<Path> files = Files.list(dir.resolve("cache/csprop"))) {
      return files.filter(file -> file.toString().endsWith(ending)).toList();
    }
  }

  private static Path age(Path file, Duration by) throws IOException {
    return Files.setLastModifiedTime(file, FileTime.from(Instant.now().minus(by)));
  }
}
