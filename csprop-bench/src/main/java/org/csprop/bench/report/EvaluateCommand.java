package org.csprop.bench.report;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.csprop.bench.results.EmulatedCycles;
import org.csprop.bench.results.Profile;
import org.csprop.bench.results.ResultFiles;
import org.csprop.bench.results.Results;
import org.csprop.bench.rig.Ports;
import org.csprop.cli.config.BadValue;
import org.csprop.ops.io.OutputFile;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "evaluate",
    description = {
      "Reproduces the paper's evaluation on this machine, beside the JDK, Bouncy Castle and"
          + " OpenSSL.",
      "Writes results.json, results.csv, report.html and report.md."
    },
    footer = {"%nExample:", "  java -jar csprop-bench.jar evaluate --out pi --gateway 192.168.1.1"})
final class EvaluateCommand implements Callable<Integer> {
  private static final int FULL_ROUNDS = 3;
  private static final double FULL_SCALE = 1.25;

  @Spec CommandSpec spec;
  @Mixin GatewayOption gateway;
  @Mixin OutOption out;

  @Option(
      names = "--quick",
      description =
          "One run of each subject: about five minutes, or seven with --java32 (default).")
  boolean quick;

  @Option(names = "--full", description = "Three longer runs of each: three to four times as long.")
  boolean full;

  @Option(
      names = "--only",
      paramLabel = "SUBJECT",
      split = ",",
      description = "Measure only these of: ${COMPLETION-CANDIDATES}.")
  List<EvaluationSubject> only = new ArrayList<>();

  @Option(
      names = "--profile",
      paramLabel = "default|c1|32-bit",
      description = "Use only this JIT profile. On a 32-bit Pi they may be the same.")
  @Nullable String profile;

  @Option(
      names = "--java32",
      paramLabel = "JAVA_HOME",
      description = "Add the 32-bit profile, on this runtime. scripts/bench names Debian's.")
  @Nullable Path java32;

  @Option(names = "--rounds", paramLabel = "N", description = "Runs of each subject and profile.")
  @Nullable Integer rounds;

  @Option(
      names = "--scale",
      paramLabel = "FACTOR",
      description = "Stretch every run; a slow board needs longer to warm up.")
  @Nullable Double scale;

  @Option(
      names = "--arduino",
      paramLabel = "FILE",
      description = "Put the output of 'scripts/bench-arduino --json' beside the paper's table 5.")
  @Nullable Path emulated;

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (quick && full) {
      throw new IllegalArgumentException("give --quick or --full, not both");
    }
    Evaluation evaluation =
        new Evaluation(
            only.isEmpty() ? EnumSet.allOf(EvaluationSubject.class) : EnumSet.copyOf(only),
            jvms(),
            Objects.requireNonNullElse(rounds, full ? FULL_ROUNDS : 1),
            Objects.requireNonNullElse(scale, full ? FULL_SCALE : 1));
    Map<String, Long> cycles = emulated == null ? Map.of() : EmulatedCycles.read(emulated);
    Optional<Ports> remote = gateway.reach();
    Folder folder = out.prepare(Folder.RESULTS);

    Results results = evaluation.runLive(remote, spec.commandLine().getErr());
    results.emulatedCycles.putAll(cycles);
    OutputFile.create(folder.file(Folder.RESULTS), ResultFiles.toJson(results));
    folder.writeReport(spec.commandLine().getOut());
    return 0;
  }

  private List<Jvm> jvms() {
    List<Jvm> chosen = new ArrayList<>(List.of(Jvm.own(Profile.DEFAULT), Jvm.own(Profile.C1)));
    if (java32 != null) {
      chosen.add(BadValue.check("--java32", java32, Jvm::of32Bits));
    }
    chosen.removeIf(each -> profile != null && !each.profile.toString().equalsIgnoreCase(profile));
    if (chosen.isEmpty()) {
      throw new IllegalArgumentException(
          "--profile takes default or c1, or with --java32 also 32-bit, not '" + profile + "'");
    }
    return chosen;
  }
}
