package org.csprop.bench.report;

import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine;

/** Measures rows in turn, so that a slow spell of the machine falls on all, and prints them. */
final class Rounds {
  private Rounds() {}

  /** Measures every row once. */
  interface Pass {
    void run(Profile profile) throws IOException;
  }

  /** Sets a row against its baseline. */
  interface Ratio {
    double of(Row row, Profile profile);
  }

  /** Runs the passes with progress on stderr, and then says on stdout what they ran on. */
  static void run(CommandLine line, int rounds, Pass pass) throws IOException {
    if (rounds < 1) {
      throw new IllegalArgumentException("--rounds must be at least 1");
    }
    for (int round = 1; round <= rounds; round++) {
      for (Profile profile : Profile.values()) {
        line.getErr().printf("round %d of %d, %s%n", round, rounds, profile.label);
        pass.run(profile);
      }
    }
    line.getOut()
        .printf(
            "Java %s on %s, %d cores. Medians; C1 is a stand-in for a 32-bit Pi.%n",
            Runtime.version(),
            System.getProperty("os.arch"),
            Runtime.getRuntime().availableProcessors());
  }

  /** Prints a table whose first row is the baseline. */
  static void printSpeedUps(PrintWriter out, List<Row> rows) {
    print(out, "Times faster", rows, (row, p) -> rows.get(0).median(p) / row.median(p));
  }

  static void print(PrintWriter out, String unit, List<Row> rows, Ratio ratio) {
    out.printf("%n| Benchmark | e | Default JIT, us | %s | C1, us | %s |%n", unit, unit);
    out.println("|---|---|--:|--:|--:|--:|");
    for (Row row : rows) {
      out.printf("| `%s` | %s |", row.benchmark, row.exponent == 0 ? "" : row.exponent);
      for (Profile profile : Profile.values()) {
        out.printf(Locale.ROOT, " %.2f | %.2f |", row.median(profile), ratio.of(row, profile));
      }
      out.println();
    }
  }
}
