package org.csprop.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import org.csprop.ops.Faults;
import org.csprop.ops.io.InputFile;
import org.csprop.ops.io.OutputFile;
import org.csprop.ops.loop.EventLoop;
import org.csprop.ops.loop.LoopThread;
import org.csprop.testkit.Run;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** A command that goes wrong in the way that it is told to. */
@Command(name = "faulty", mixinStandardHelpOptions = true)
class FaultyCommand implements Callable<Integer> {
  private static Object[] held;

  @Spec CommandSpec spec;
  @Parameters String fault;

  /** The same, as a service. */
  @Command(name = "faulty")
  static final class Listening extends FaultyCommand {
    @Option(names = "--listen")
    boolean listen;
  }

  public static void main(String[] args) {
    Commands.exit(List.of(args).contains("--listen") ? new Listening() : new FaultyCommand(), args);
  }

  /** Runs a line of shell in which "$@" is this command, in a heap of 16 MiB. */
  static Run shell(Path dir, String line) {
    List<String> java =
        List.of("-Xmx16m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData");
    List<String> classes =
        List.of(
            "-Dslf4j.internal.verbosity=ERROR",
            "-cp",
            System.getProperty("java.class.path"),
            FaultyCommand.class.getName());
    return Run.program(dir, "sh", "-c", line, "sh", Run.java(), java, classes);
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    switch (fault) {
      case "endless" -> {
        while (true) {
          spec.commandLine().getOut().println("a result");
        }
      }
      case "unflushed" -> spec.commandLine().getOut().print("invalid");
      case "heap" -> fillHeap();
      case "wrapped" -> throw new IOException("damaged", new OutOfMemoryError("Java heap space"));
      case "error" -> throw new StackOverflowError();
      case "bug" -> bug();
      case "heap-on-thread" -> waitInVain(() -> new Thread(FaultyCommand::fillHeap).start());
      case "heap-on-loop" ->
          waitInVain(
              () -> {
                EventLoop loop = new EventLoop();
                loop.execute(() -> held = new Object[1 << 28]);
                new LoopThread(loop, "loop", false);
              });
      case "bug-on-vital-thread" ->
          waitInVain(() -> new Thread(Faults.vital(FaultyCommand::bug)).start());
      case "bug-on-thread" -> {
        Thread thread = new Thread(FaultyCommand::bug);
        thread.start();
        thread.join();
        return 0;
      }
      case "copy" -> {
        OutputFile.replace(Path.of("out"), InputFile.bytes(Path.of("in"), 32 << 20));
        return 0;
      }
      case "read" -> {
        spec.commandLine().getOut().println(InputFile.text(Path.of("in"), 10 << 20).length());
        return 0;
      }
      default -> throw new IllegalArgumentException(fault);
    }
    return 1;
  }

  private static void waitInVain(Runnable start) throws InterruptedException {
    start.run();
    new CountDownLatch(1).await();
  }

  private static void bug() {
    throw new IllegalStateException("two\nlines");
  }

  /** Leaves no room for even the smallest object, and frees nothing. */
  private static void fillHeap() {
    for (int size = 1 << 16; ; ) {
      try {
        Object[] next = new Object[size];
        next[0] = held;
        held = next;
      } catch (OutOfMemoryError e) {
        if (size == 1) {
          throw e;
        }
        size /= 16;
      }
    }
  }
}
