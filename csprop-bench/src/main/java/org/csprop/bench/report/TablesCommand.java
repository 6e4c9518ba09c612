package org.csprop.bench.report;

import java.io.IOException;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import org.csprop.bench.page.Report;
import org.csprop.bench.results.Profile;
import org.csprop.bench.results.Results;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** A command that prints some subjects' tables as Markdown, with no live rows and no files. */
abstract class TablesCommand implements Callable<Integer> {
  private final Set<EvaluationSubject> subjects;

  @Spec CommandSpec spec;

  @Option(names = "--rounds", paramLabel = "N", description = "Runs of each profile (default: 3).")
  int rounds = 3;

  private TablesCommand(EvaluationSubject first, EvaluationSubject... rest) {
    subjects = EnumSet.of(first, rest);
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    Evaluation evaluation =
        new Evaluation(subjects, List.of(Jvm.own(Profile.DEFAULT), Jvm.own(Profile.C1)), rounds, 1);
    Results results = evaluation.run(Optional.empty(), spec.commandLine().getErr());
    spec.commandLine().getOut().println(new Report(results, Optional.empty()).toMarkdown());
    return 0;
  }

  @Command(
      name = "ratios",
      description = "Prints the RSA and DNSSEC tables of an evaluation.",
      footer = "%nExample:%n  java -jar csprop-bench.jar ratios --rounds 1")
  static final class Ratios extends TablesCommand {
    Ratios() {
      super(EvaluationSubject.SIGNATURE, EvaluationSubject.DNSSEC);
    }
  }

  @Command(
      name = "handshakes",
      description = "Prints the TLS tables of an evaluation.",
      footer = "%nExample:%n  java -jar csprop-bench.jar handshakes --rounds 1")
  static final class Handshakes extends TablesCommand {
    Handshakes() {
      super(EvaluationSubject.TLS);
    }
  }

  @Command(
      name = "aq",
      description = "Prints the AQ and BPV tables of an evaluation.",
      footer = "%nExample:%n  java -jar csprop-bench.jar aq --rounds 1")
  static final class Aq extends TablesCommand {
    Aq() {
      super(EvaluationSubject.AQ);
    }
  }
}
