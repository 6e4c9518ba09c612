package org.csprop.testkit;

import static org.junit.jupiter.api.Assertions.fail;
import static org.junit.jupiter.api.Assumptions.abort;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.stream.Stream;
import org.opentest4j.TestAbortedException;

/** What tests need from outside the project. Without it they are skipped, or fail under CI. */
public final class Needs {
  private Needs() {}

  /** Returns a file of the public test data. */
  public static Path data(String name) {
    Path path = Path.of(System.getProperty("csprop.data", "../../shared/data"), name);
    if (!Files.exists(path)) {
      missing("the test data " + path + " (set -Dcsprop.data)");
    }
    return path.toAbsolutePath().normalize();
  }

  /** Returns the source and jars of the last release. */
  public static Path released() {
    String named = System.getenv("CSPROP_RELEASED");
    return named != null
        ? Path.of(named)
        : missing("the last release (set CSPROP_RELEASED to what scripts/released prints)");
  }

  /** Returns the home of Java 11, the oldest runtime that is shipped for. */
  public static Path java11() {
    String named = System.getenv("JAVA11_HOME");
    return named != null
        ? Path.of(named)
        : missing("Java 11 (set JAVA11_HOME, or install micromamba for scripts/test)");
  }

  /** Returns only if this user may make network and mount namespaces. */
  public static void namespaces() {
    if (Run.program(Path.of("."), "unshare", "--net", "--mount", "--map-root-user", "true").exit()
        != 0) {
      missing("the right to make user, network and mount namespaces");
    }
  }

  /** Tells whether to do a part of a test that needs a program. Under CI it is always done. */
  public static boolean has(String name) {
    try {
      return program(name) != null;
    } catch (TestAbortedException e) {
      return false;
    }
  }

  /** Returns the path of an installed program. */
  public static String program(String name) {
    if (name.contains("/")) {
      return name;
    }
    String search = System.getenv("PATH") + File.pathSeparator + "/usr/sbin";
    for (String directory : search.split(File.pathSeparator)) {
      if (Files.isExecutable(Path.of(directory, name))) {
        return Path.of(directory, name).toString();
      }
    }
    return missing("the program " + name + " (scripts/test installs it)");
  }

  /** Skips the test, or fails it under CI. */
  public static <T> T missing(String what) {
    if ("true".equals(System.getenv("CI"))) {
      return fail("missing " + what);
    }
    noteSkip(what);
    return abort("missing " + what);
  }

  /** Adds the running test to the list that scripts/test prints at its end. */
  private static void noteSkip(String what) {
    String list = System.getenv("CSPROP_SKIPPED");
    if (list != null) {
      String test =
          Stream.of(new Throwable().getStackTrace())
              .map(StackTraceElement::getClassName)
              .filter(name -> name.matches("org\\.csprop\\..*(Test|IT)"))
              .reduce("a helper of the tests", (inner, outer) -> outer);
      try {
        Files.writeString(Path.of(list), test + "\t" + what + "\n", StandardOpenOption.APPEND);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
