package org.csprop.bench.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.csprop.bench.results.Machine;
import org.csprop.bench.results.Profile;
import org.csprop.bench.results.Results;
import org.csprop.bench.results.Row;
import org.csprop.bench.rig.Ports;
import org.csprop.cli.Progress;

/** Runs the subjects round after round, so that a slow spell of the machine falls on all. */
final class Evaluation {
  /** About what a JVM spends on its keys and recordings. It only steers the progress bar. */
  private static final int SET_UP_SECONDS = 5;

  /** The native peer's intervals need this many runs, however few the rounds. */
  private static final int NATIVE_RUNS = 3;

  private final Set<EvaluationSubject> subjects;
  private final List<Jvm> jvms;
  private final int rounds;
  private final double scale;
  private final List<Step> steps = new ArrayList<>();
  private final Results results = new Results(Machine.describe());

  private interface Work {
    List<Row> run(Runnable tick) throws IOException, InterruptedException;
  }

  private static final class Step {
    final String name;
    final long seconds;
    final Work work;

    Step(String name, long seconds, Work work) {
      this.name = name;
      this.seconds = seconds;
      this.work = work;
    }
  }

  Evaluation(Set<EvaluationSubject> subjects, List<Jvm> jvms, int rounds, double scale) {
    if (rounds < 1 || rounds > 100) {
      throw new IllegalArgumentException("--rounds must be from 1 to 100");
    }
    if (!(scale > 0 && scale <= 100)) {
      throw new IllegalArgumentException("--scale must be above 0 and at most 100");
    }
    this.subjects = subjects;
    this.jvms = jvms;
    this.rounds = rounds;
    this.scale = scale;
  }

  /** Measures everything. With no gateway named, it starts one on this machine. */
  Results runLive(Optional<Ports> named, PrintWriter err) throws IOException, InterruptedException {
    if (subjects.stream().noneMatch(EvaluationSubject::usesGateway)) {
      return run(Optional.empty(), err);
    }
    results.setting.put(
        "Gateway", named.map(Ports::toString).orElse("another JVM on this machine, over loopback"));
    if (named.isPresent()) {
      return run(named, err);
    }
    try (Child host = new Child(GatewayHost.class, Jvm.own(Profile.DEFAULT), List.of());
        BufferedReader lines =
            new BufferedReader(new InputStreamReader(host.process.getInputStream(), UTF_8))) {
      String address =
          lines
              .lines()
              .filter(line -> line.matches("\\S+:\\d+"))
              .findFirst()
              .orElseThrow(() -> new IOException("the gateway did not start"));
      return run(Optional.of(GatewayOption.parse(address)), err);
    }
  }

  /** With no gateway, the live rows are left out. */
  Results run(Optional<Ports> gateway, PrintWriter err) throws IOException, InterruptedException {
    results.setting.put(
        "Runs",
        String.format(
            Locale.ROOT,
            "%d for each subject and profile, at %s times the quick mode's length",
            rounds,
            scale));
    plan(gateway);
    try (Progress bar = new Progress(err, steps.stream().mapToLong(step -> step.seconds).sum())) {
      long done = 0;
      for (Step step : steps) {
        long before = done;
        long start = System.nanoTime();
        Runnable tick =
            () ->
                bar.show(
                    before
                        + Math.min(
                            step.seconds - 1,
                            TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - start)),
                    step.name);
        tick.run();
        step.work.run(tick).forEach(results::add);
        done += step.seconds;
      }
      bar.show(done, "done");
    }
    return results;
  }

  private void plan(Optional<Ports> gateway) throws InterruptedException {
    for (int round = 1; round <= rounds; round++) {
      for (Jvm jvm : jvms) {
        Profile profile = jvm.profile;
        for (EvaluationSubject subject : subjects) {
          String name = subject + ", " + profile + (rounds == 1 ? "" : ", round " + round);
          boolean areServersCold =
              round == 1 && jvm.equals(jvms.get(0)) && subject.usesGateway() && gateway.isPresent();
          Duration servers =
              areServersCold ? EvaluationSubject.serversWarmup(scale) : Duration.ZERO;
          long seconds =
              SET_UP_SECONDS
                  + servers
                      .plus(subject.warmup(profile, scale))
                      .plus(subject.measured(scale))
                      .toSeconds();
          steps.add(
              new Step(
                  name,
                  seconds,
                  tick -> Measurer.run(subject, jvm, scale, servers, gateway, tick)));
        }
      }
    }
    if (subjects.contains(EvaluationSubject.SIGNATURE)
        || subjects.contains(EvaluationSubject.ECDSA)
        || subjects.contains(EvaluationSubject.LAKE)) {
      Optional<String> version = OpenSsl.version();
      results.setting.put("OpenSSL", version.orElse("not installed, so its rows are left out"));
      if (version.isPresent()) {
        spread(new Step("openssl", OpenSsl.SECONDS, tick -> measureNative()));
      }
    }
  }

  /** Its runs cannot take turns with the JVM's rows, so they fall between the JVMs. */
  private void spread(Step step) {
    int runs = scale < 1 ? 1 : Math.max(NATIVE_RUNS, rounds);
    int others = steps.size();
    for (int run = runs - 1; run >= 0; run--) {
      steps.add(1 + run * others / runs, step);
    }
  }

  private List<Row> measureNative() throws InterruptedException {
    return OpenSsl.measure().stream()
        .filter(
            row ->
                subjects.stream().anyMatch(subject -> subject.toString().equals(row.label.subject)))
        .collect(Collectors.toList());
  }
}
