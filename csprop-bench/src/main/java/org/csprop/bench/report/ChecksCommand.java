package org.csprop.bench.report;

import static org.csprop.bench.rig.Exponents.USUAL;

import java.io.IOException;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.csprop.bench.dnssec.LookupRows;
import org.csprop.bench.results.Profile;
import org.csprop.bench.results.Results;
import org.csprop.bench.results.Row;
import org.csprop.bench.rig.Label;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
    name = "checks",
    description =
        "Times a cold lookup with proofs and without, with the C1 compiler, in ten seconds.",
    footer = "%nExample:%n  java -jar csprop-bench.jar checks")
final class ChecksCommand implements Callable<Integer> {
  private static final double SCALE = 0.5;

  @Spec CommandSpec spec;

  @Override
  public Integer call() throws IOException, InterruptedException {
    Results results = new Results(Map.of());
    Measurer.run(
            EvaluationSubject.DNSSEC,
            Jvm.own(Profile.C1),
            SCALE,
            Duration.ZERO,
            Optional.empty(),
            () -> {})
        .forEach(results::add);
    PrintWriter out = spec.commandLine().getOut();
    for (String group : List.of(LookupRows.ECDSA_ZONES, LookupRows.REPLAYED)) {
      Label full = new Label(EvaluationSubject.DNSSEC.toString(), group, 2048, "full", USUAL);
      Row alone = results.find(full, Profile.C1).orElseThrow();
      Row helped = results.find(full.sibling("witness", USUAL), Profile.C1).orElseThrow();
      out.printf(
          Locale.ROOT,
          "%-30s %6.0f us alone, %5.0f us with proofs: %4.1f times faster%n",
          group.equals(LookupRows.REPLAYED) ? "RSA throughout:" : "P-256 zones under an RSA root:",
          alone.micros().value,
          helped.micros().value,
          helped.timesFasterThan(alone).value);
    }
    return 0;
  }
}
