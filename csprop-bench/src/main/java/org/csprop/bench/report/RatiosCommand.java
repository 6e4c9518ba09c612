package org.csprop.bench.report;

import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import java.util.concurrent.Callable;
import org.csprop.bench.dnssec.RecordedChain;
import org.csprop.rsa.Check;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "ratios",
    description =
        "Prints the RSA and DNSSEC figures beside their baselines, under both JIT profiles.",
    footer = "%nExample:%n  java -jar csprop-bench.jar ratios --rounds 1")
final class RatiosCommand implements Callable<Integer> {
  private static final int WARMUP_SECONDS = 1;
  private static final int CHAIN_WARMUP_SECONDS = 6;

  @Spec CommandSpec spec;

  @Option(
      names = "--rounds",
      paramLabel = "N",
      description = "Passes over all rows, of about three minutes each (default: 3).")
  int rounds = 3;

  /** Each table starts with its baseline. */
  private final List<Row> signature =
      List.of(
          new Row("VerifyBench.jdk", 65537),
          new Row("VerifyBench.witness", 65541),
          new Row("VerifyBench.witness", 65537),
          new Row("VerifyBench.paper", 65541));

  private final List<Row> chain =
      List.of(
          new Row("ChainBench.dnsjava", 65537),
          new Row("ChainBench.witness", 65541),
          new Row("ChainBench.witness", 65537),
          new Row("ChainBench.paper", 65541),
          new Row("ChainBench.full", 65537));

  private final List<Row> costs =
      List.of(
          new Row("ProveBench.witness", 65541),
          new Row("ProveBench.witness", 65537),
          new Row("ProveBench.paper", 65541),
          new Row("PrimeBench.draw", 0));

  @Override
  public Integer call() throws IOException {
    Rounds.run(
        spec.commandLine(),
        rounds,
        profile -> {
          measure(signature, profile, WARMUP_SECONDS);
          measure(costs, profile, WARMUP_SECONDS);
          measure(
              chain, profile, profile == Profile.C1 ? 2 * WARMUP_SECONDS : CHAIN_WARMUP_SECONDS);
          measure(signature, profile, WARMUP_SECONDS);
        });
    PrintWriter out = spec.commandLine().getOut();
    Rounds.printSpeedUps(out, signature);
    Rounds.printSpeedUps(out, chain);
    Rounds.print(
        out, "JDK verifications", costs, (row, p) -> row.median(p) / signature.get(0).median(p));
    printBytes(out);
    return 0;
  }

  private static void measure(List<Row> rows, Profile profile, int warmup) throws IOException {
    for (Row row : rows) {
      row.measure(profile, warmup);
    }
  }

  private static void printBytes(PrintWriter out) {
    out.printf(
        "%n| e | Cold reply, bytes | Added for the paper's check | Added for the witness |%n");
    out.println("|---|--:|--:|--:|");
    for (long exponent : new long[] {65541, 65537}) {
      RecordedChain recorded = new RecordedChain(exponent);
      int plain = recorded.reply(Check.FULL).length;
      int paper = recorded.reply(Check.PAPER).length;
      int witness = recorded.reply(Check.WITNESS).length;
      out.printf("| %d | %d | %d | %d |%n", exponent, plain, paper - plain, witness - plain);
    }
  }
}
