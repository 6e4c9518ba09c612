package org.csprop.bench.report;

import java.io.IOException;
import java.io.PrintWriter;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import org.csprop.lake.LakeTurns;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "lake",
    description = "Prints LAKE's costs beside RSA key transport, under both JIT profiles.",
    footer = "%nExample:%n  java -jar csprop-bench.jar lake --rounds 1")
final class LakeCommand implements Callable<Integer> {
  private static final int C1_WARMUP_SECONDS = 3;
  private static final int DEFAULT_WARMUP_SECONDS = 10;
  private static final int MEASURED_SECONDS = 12;

  @Spec CommandSpec spec;

  @Option(
      names = "--rounds",
      paramLabel = "N",
      description = "JVMs per profile; a round takes about 90 seconds (default: 3).")
  int rounds = 3;

  /** Each key size's rows by name, with the baseline first. */
  private final Map<String, Map<String, Row>> sizes = new LinkedHashMap<>();

  private final Map<Row, String> bytes = new HashMap<>();

  @Override
  public Integer call() throws IOException {
    Rounds.run(spec.commandLine(), rounds, this::measure);
    PrintWriter out = spec.commandLine().getOut();
    out.printf(
        "%n| Bits | Benchmark | Default JIT, us | Times faster | C1, us | Times faster | Bytes"
            + " |%n");
    out.println("|---|---|--:|--:|--:|--:|--:|");
    sizes.forEach((bits, rows) -> print(out, bits, rows.values()));
    return 0;
  }

  private void print(PrintWriter out, String bits, Collection<Row> rows) {
    Row baseline = rows.iterator().next();
    for (Row row : rows) {
      out.printf("| %s | `%s` |", bits, row.benchmark);
      for (Profile profile : Profile.values()) {
        double micros = row.median(profile);
        out.printf(Locale.ROOT, " %.1f | %.1f |", micros, baseline.median(profile) / micros);
      }
      out.printf(" %s |%n", bytes.get(row));
    }
  }

  private void measure(Profile profile) throws IOException {
    int warmup = profile == Profile.C1 ? C1_WARMUP_SECONDS : DEFAULT_WARMUP_SECONDS;
    for (String[] fields : Timetable.fork(LakeTurns.class, profile, warmup, MEASURED_SECONDS)) {
      Row row =
          sizes
              .computeIfAbsent(fields[0], bits -> new LinkedHashMap<>())
              .computeIfAbsent(fields[1], name -> new Row(name, 0));
      bytes.put(row, fields[2]);
      row.samples(profile).add(Double.parseDouble(fields[3]));
    }
  }
}
