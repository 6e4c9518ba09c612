package org.csprop.bench.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;

/**
 * Times rows by turns in one JVM. A shared machine changes speed from one JVM to the next, so
 * separate JVMs give poor ratios. Here every row meets the same compiler and the same spells.
 */
public final class Timetable {
  private final List<Entry> entries = new ArrayList<>();

  private static final class Entry {
    final String label;
    final int calls;
    final int run;
    final Callable<?> prepare;
    final Callable<?> work;
    final List<Long> nanos = new ArrayList<>();

    Entry(String label, int calls, int run, Callable<?> prepare, Callable<?> work) {
      this.run = run;
      this.label = label;
      this.calls = calls;
      this.prepare = prepare;
      this.work = work;
    }

    long time() throws Exception {
      prepare.call();
      long start = System.nanoTime();
      for (int i = 0; i < run; i++) {
        work.call();
      }
      return (System.nanoTime() - start) / run;
    }
  }

  /** Adds a row, whose label is fields between tabs, and what to do untimed before each call. */
  public void add(String label, int callsPerTurn, Callable<?> prepare, Callable<?> work) {
    entries.add(new Entry(label, callsPerTurn, 1, prepare, work));
  }

  /** Adds a row that needs no preparing. */
  public void add(String label, int callsPerTurn, Callable<?> work) {
    add(label, callsPerTurn, () -> label, work);
  }

  /** Adds a row whose cost comes in lumps. Each sample is the mean of a run of calls. */
  public void addRuns(String label, int callsPerRun, Callable<?> prepare, Callable<?> work) {
    entries.add(new Entry(label, 1, callsPerRun, prepare, work));
  }

  /** Takes the seconds of warm-up and of measurement. Prints each label and median microseconds. */
  public void run(String[] seconds) throws Exception {
    runFor(Duration.ofSeconds(Long.parseLong(seconds[0])));
    runFor(Duration.ofSeconds(Long.parseLong(seconds[1])));
    for (Entry entry : entries) {
      entry.nanos.sort(null);
      System.out.println(entry.label + "\t" + entry.nanos.get(entry.nanos.size() / 2) / 1000.0);
    }
  }

  /** Runs a main class that runs a timetable in a new JVM, and returns the fields of its lines. */
  static List<String[]> fork(Class<?> main, Profile profile, int warmup, int measured)
      throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of(profile.jvmArguments()));
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
    command.addAll(List.of(String.valueOf(warmup), String.valueOf(measured)));
    Process jvm =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    String output = new String(jvm.getInputStream().readAllBytes(), UTF_8);
    if (jvm.onExit().join().exitValue() != 0) {
      throw new IOException("the measuring JVM failed");
    }
    return output.lines().map(line -> line.split("\t", -1)).collect(Collectors.toList());
  }

  private void runFor(Duration time) throws Exception {
    entries.forEach(entry -> entry.nanos.clear());
    long end = System.nanoTime() + time.toNanos();
    do {
      for (Entry entry : entries) {
        if (entry.run == 1) {
          // The first call of a turn refills the caches that other rows have emptied.
          entry.time();
        }
        for (int i = 0; i < entry.calls; i++) {
          entry.nanos.add(entry.time());
        }
      }
    } while (System.nanoTime() - end < 0);
  }
}
