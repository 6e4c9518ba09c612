package org.csprop.bench.results;

import java.util.Arrays;
import java.util.List;
import org.apache.commons.math3.distribution.TDistribution;
import org.apache.commons.math3.stat.StatUtils;
import org.jspecify.annotations.Nullable;

/** A geometric mean with its 95% confidence interval, by Student's t on the logarithms. */
public final class Estimate {
  private static final double UPPER_QUANTILE = 0.975;

  /** With this many runs, each counts once. Samples of one run share its compiler's luck. */
  private static final int RUNS_THAT_STAND_ALONE = 3;

  /** The mean. */
  public final double value;

  /** The ends of the interval. Both are null if there is none. */
  public final @Nullable Double low;

  /** See {@link #low}. */
  public final @Nullable Double high;

  private Estimate(double value, @Nullable Double low, @Nullable Double high) {
    this.value = value;
    this.low = low;
    this.high = high;
  }

  /** Returns a figure with no interval. */
  static Estimate bare(double value) {
    return new Estimate(value, null, null);
  }

  /** Takes each run's positive samples. */
  static Estimate of(List<double[]> runs) {
    double[] logs =
        runs.size() >= RUNS_THAT_STAND_ALONE
            ? runs.stream().mapToDouble(run -> Math.log(StatUtils.geometricMean(run))).toArray()
            : runs.stream().flatMapToDouble(Arrays::stream).map(Math::log).toArray();
    double mean = StatUtils.mean(logs);
    if (logs.length < 2) {
      return bare(Math.exp(mean));
    }
    double t =
        new TDistribution(null, logs.length - 1.0).inverseCumulativeProbability(UPPER_QUANTILE);
    double half = t * Math.sqrt(StatUtils.variance(logs) / logs.length);
    return new Estimate(Math.exp(mean), Math.exp(mean - half), Math.exp(mean + half));
  }

  /** Returns one over this. */
  public Estimate inverse() {
    return low == null || high == null
        ? bare(1 / value)
        : new Estimate(1 / value, 1 / high, 1 / low);
  }
}
