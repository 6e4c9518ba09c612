package org.csprop.bench.report;

import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.openjdk.jmh.results.BenchmarkResult;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** One benchmark at one exponent, and its samples so far. */
final class Row {
  private static final TimeValue ITERATION = TimeValue.milliseconds(250);
  private static final int SAMPLES_PER_FORK = 6;

  final String benchmark;

  /** Zero for a benchmark with no such parameter. */
  final long exponent;

  private final Map<Profile, List<Double>> samples = new EnumMap<>(Profile.class);

  Row(String benchmark, long exponent) {
    this.benchmark = benchmark;
    this.exponent = exponent;
  }

  /** Runs one more JVM. */
  void measure(Profile profile, int warmupSeconds) throws IOException {
    Options options =
        new OptionsBuilder()
            .include(Pattern.quote("." + benchmark) + "$")
            .param("exponent", String.valueOf(exponent))
            .forks(1)
            .jvmArgsAppend(profile.jvmArguments())
            .warmupIterations(warmupSeconds)
            .warmupTime(TimeValue.seconds(1))
            .measurementIterations(SAMPLES_PER_FORK)
            .measurementTime(ITERATION)
            .shouldFailOnError(true)
            .verbosity(VerboseMode.SILENT)
            .build();
    try {
      for (BenchmarkResult fork : new Runner(options).runSingle().getBenchmarkResults()) {
        for (IterationResult iteration : fork.getIterationResults()) {
          samples(profile).add(iteration.getPrimaryResult().getScore());
        }
      }
    } catch (RunnerException e) {
      throw new IOException(benchmark + " failed: " + e.getMessage(), e);
    }
  }

  /** Returns the median in microseconds, which a busy neighbour moves less than the mean. */
  double median(Profile profile) {
    double[] sorted = samples(profile).stream().mapToDouble(Double::doubleValue).sorted().toArray();
    return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }

  List<Double> samples(Profile profile) {
    return samples.computeIfAbsent(profile, unused -> new ArrayList<>());
  }
}
