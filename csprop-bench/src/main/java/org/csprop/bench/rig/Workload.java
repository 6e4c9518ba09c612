package org.csprop.bench.rig;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** One row's work. It must throw if its verdict is wrong. */
public final class Workload {
  /** The size that counts every byte that crosses the device's link. */
  public static final String BYTES = "bytes";

  /** The questions that the device asks. */
  public static final String ROUND_TRIPS = "roundTrips";

  /** The room on disk that one call uses up. */
  public static final String DISK_BYTES = "diskBytes";

  /** The certificate, or the identity that replaces it. */
  public static final String CREDENTIAL_BYTES = "credentialBytes";

  /** The heap that a precomputed table takes. */
  public static final String TABLE_KIB = "tableKib";

  /** Its name. */
  public final Label label;

  /** What it costs besides time, by the name of each size. */
  public final Map<String, Long> sizes = new LinkedHashMap<>();

  private final Callable<?> work;
  private @Nullable Callable<?> preparation;
  private @Nullable Laps laps;
  private int leastCalls = 1;

  @SuppressWarnings("UnusedVariable") // Written so that the compiler cannot drop the work.
  private @Nullable Object result;

  /** Work that returns nothing. */
  public interface Action {
    /** Does it once. */
    void run() throws Exception;
  }

  Workload(Label label, Callable<?> work) {
    this.label = label;
    this.work = work;
  }

  /** Makes an action fit where a result is wanted. */
  public static Callable<?> of(Action action) {
    return () -> {
      action.run();
      return action;
    };
  }

  /** Adds a size. */
  public Workload size(String name, long value) {
    sizes.put(name, value);
    return this;
  }

  /** Has something done, untimed, before each sample. */
  public Workload after(Callable<?> step) {
    preparation = step;
    return this;
  }

  /** Makes each sample the mean of this many calls, for a cost that comes in lumps. */
  public Workload inRunsOf(int calls) {
    leastCalls = calls;
    return this;
  }

  /** Records the parts of each call too. */
  public Workload splitBy(Laps parts) {
    laps = parts;
    return this;
  }

  /** Returns how its time is split, if it is. */
  public Optional<Laps> laps() {
    return Optional.ofNullable(laps);
  }

  /** Returns the calls that one sample must have, if the timer wishes for this many. */
  public int callsPerSample(int wished) {
    return preparation == null && laps == null ? Math.max(wished, leastCalls) : leastCalls;
  }

  /** Does what comes before a sample. */
  public void prepare() throws Exception {
    if (preparation != null) {
      preparation.call();
    }
  }

  /** Does the work, and returns the nanoseconds that it took in all. */
  public long time(int calls) throws Exception {
    long start = System.nanoTime();
    if (laps != null) {
      laps.start(start);
    }
    for (int i = 0; i < calls; i++) {
      result = work.call();
    }
    long end = System.nanoTime();
    if (laps != null) {
      laps.stop(end);
    }
    return end - start;
  }
}
