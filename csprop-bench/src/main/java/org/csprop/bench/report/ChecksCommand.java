package org.csprop.bench.report;

import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
    name = "checks",
    description = "Times a cold lookup under each check, with the C1 compiler, in half a minute.",
    footer = "%nExample:%n  java -jar csprop-bench.jar checks")
final class ChecksCommand implements Callable<Integer> {
  @Spec CommandSpec spec;

  @Override
  public Integer call() throws IOException {
    List<Row> rows =
        List.of(
            new Row("ChainBench.full", 65537),
            new Row("ChainBench.paper", 65541),
            new Row("ChainBench.witness", 65537),
            new Row("ChainBench.witness", 65541));
    PrintWriter out = spec.commandLine().getOut();
    for (Row row : rows) {
      row.measure(Profile.C1, 1);
      double time = row.median(Profile.C1);
      out.printf(
          Locale.ROOT,
          "%-8s e=%d %9.1f us %6.1fx%n",
          row.benchmark.replace("ChainBench.", ""),
          row.exponent,
          time,
          rows.get(0).median(Profile.C1) / time);
    }
    return 0;
  }
}
