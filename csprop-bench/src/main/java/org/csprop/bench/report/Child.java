package org.csprop.bench.report;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.List;

/** Another JVM on this class path. It ends when this one does, however this one ends. */
final class Child implements AutoCloseable {
  final Process process;

  /** Its errors go to this JVM's stderr, and its stdout is a pipe. */
  Child(Class<?> main, Jvm jvm, List<String> arguments) throws IOException {
    List<String> command = jvm.command();
    command.add("-XX:+ExitOnOutOfMemoryError");
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
    command.addAll(arguments);
    process = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
  }

  /** In the child: returns when the parent has gone, or has closed it. */
  static void awaitParent() {
    try {
      System.in.transferTo(OutputStream.nullOutputStream());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    process.destroy();
    process.onExit().join();
  }
}
