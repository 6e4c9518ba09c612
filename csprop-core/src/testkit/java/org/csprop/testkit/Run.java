package org.csprop.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.csprop.cli.Commands;

/** A finished command. */
public record Run(int exit, String out, String err) {
  /** Runs one of our commands in this JVM. */
  public static Run inProcess(Object main, Object... args) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int exit =
        Commands.of(main)
            .setOut(new PrintWriter(out))
            .setErr(new PrintWriter(err))
            .execute(words(args).toArray(String[]::new));
    return new Run(exit, out.toString(), err.toString());
  }

  /** Runs a program in a directory. */
  public static Run program(Path directory, String name, Object... args) {
    try {
      Path out = Files.createTempFile("csprop", ".out");
      Path err = Files.createTempFile("csprop", ".err");
      Process process =
          builder(directory, name, args)
              .redirectOutput(out.toFile())
              .redirectError(err.toFile())
              .start();
      try {
        process.getOutputStream().close();
        assertThat(process.waitFor(5, TimeUnit.MINUTES)).as(name + " ended").isTrue();
        return new Run(process.exitValue(), Files.readString(out), Files.readString(err));
      } finally {
        process.destroyForcibly();
        Files.delete(out);
        Files.delete(err);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Runs a jar that this module has built. */
  public static Run jar(Path directory, String jar, Object... args) {
    return program(directory, java(), "-jar", Path.of("target", jar).toAbsolutePath(), args);
  }

  /** Returns the java launcher that runs the tests. */
  public static String java() {
    return Path.of(System.getProperty("java.home"), "bin", "java").toString();
  }

  /** Prepares a program. Arrays and lists among the arguments are flattened. */
  public static ProcessBuilder builder(Path directory, String name, Object... args) {
    return new ProcessBuilder(words(Needs.program(name), args)).directory(directory.toFile());
  }

  /** Asserts exit code 0. */
  public Run ok() {
    assertThat(exit).as("exit code after:%n%s%s", out, err).isZero();
    return this;
  }

  /** Asserts exit code 2 and one line on stderr that holds these words. */
  public void isMistake(String... cause) {
    assertThat(exit).as("exit code after:%n%s%s", out, err).isEqualTo(2);
    assertThat(err).hasLineCount(1).contains(cause).doesNotContain("Exception");
    assertThat(out).isEmpty();
  }

  private static List<String> words(Object... args) {
    List<String> words = new ArrayList<>();
    for (Object arg : Arrays.asList(args)) {
      if (arg instanceof Object[] array) {
        words.addAll(words(array));
      } else if (arg instanceof List<?> list) {
        words.addAll(words(list.toArray()));
      } else {
        words.add(arg.toString());
      }
    }
    return words;
  }
}
