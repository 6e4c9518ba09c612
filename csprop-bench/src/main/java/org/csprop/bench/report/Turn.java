package org.csprop.bench.report;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.math3.stat.descriptive.DescriptiveStatistics;
import org.csprop.bench.results.Profile;
import org.csprop.bench.results.Results;
import org.csprop.bench.results.Row;
import org.csprop.bench.rig.Workload;

/** One row's place in a {@link Timetable}, and its samples. Every row gets the same time. */
final class Turn {
  private static final long SLICE_NANOS = TimeUnit.MILLISECONDS.toNanos(2);

  /** Quick calls are timed together for this long, so that the timer's own cost is lost. */
  private static final long SAMPLE_NANOS = TimeUnit.MICROSECONDS.toNanos(200);

  private static final java.lang.management.ThreadMXBean THREADS =
      ManagementFactory.getThreadMXBean();

  private final Workload workload;
  private final List<String> parts = new ArrayList<>(List.of(Row.WHOLE));

  /** For each part, this block's nanoseconds a call, and the finished blocks' medians. */
  private final List<DescriptiveStatistics> nanos = new ArrayList<>();

  private final List<DescriptiveStatistics> medians = new ArrayList<>();
  private final DescriptiveStatistics allocated = new DescriptiveStatistics();
  private int wishedCalls = 1;

  /** A row that overran its slice sits out until this is positive again. */
  private long credit;

  Turn(Workload workload) {
    this.workload = workload;
    workload.laps().ifPresent(laps -> parts.addAll(laps.names()));
    for (int part = 0; part < parts.size(); part++) {
      nanos.add(new DescriptiveStatistics());
      medians.add(new DescriptiveStatistics());
    }
  }

  void take() throws Exception {
    credit += SLICE_NANOS;
    if (credit <= 0) {
      return;
    }
    long end = System.nanoTime() + credit;
    if (workload.callsPerSample(1) == 1) {
      // The first call refills the caches that other rows have emptied.
      workload.prepare();
      workload.time(1);
    }
    do {
      sample();
      credit = end - System.nanoTime();
    } while (credit > 0);
  }

  void endBlock() {
    for (int part = 0; part < parts.size(); part++) {
      medians.get(part).addValue(nanos.get(part).getPercentile(50) / 1000);
      nanos.get(part).clear();
    }
    credit = 0;
  }

  void forget() {
    nanos.forEach(DescriptiveStatistics::clear);
    allocated.clear();
    credit = 0;
  }

  /** Leaves out a part that the row never reaches. */
  List<Row> rows(Profile profile) {
    Map<String, Long> sizes = new LinkedHashMap<>(workload.sizes);
    if (allocatedBytes() >= 0) {
      sizes.put(Results.ALLOCATED, Math.max(0, Math.round(allocated.getPercentile(50))));
    }
    return IntStream.range(0, parts.size())
        .filter(part -> medians.get(part).getMin() > 0)
        .mapToObj(
            part ->
                new Row(
                    workload.label,
                    profile,
                    parts.get(part),
                    part == 0 ? sizes : Map.of(),
                    medians.get(part).getValues()))
        .collect(Collectors.toList());
  }

  private void sample() throws Exception {
    int calls = workload.callsPerSample(wishedCalls);
    workload.prepare();
    long before = allocatedBytes();
    long time = workload.time(calls);
    allocated.addValue((double) (allocatedBytes() - before) / calls);
    nanos.get(0).addValue((double) time / calls);
    for (int part = 1; part < parts.size(); part++) {
      nanos.get(part).addValue((double) workload.laps().orElseThrow().nanos(part - 1));
    }
    wishedCalls = (int) Math.max(1, SAMPLE_NANOS * calls / Math.max(1, time));
  }

  /** Returns -1 on a JVM that does not count. */
  @SuppressWarnings("deprecation") // Thread.threadId needs Java 19.
  private static long allocatedBytes() {
    return THREADS instanceof ThreadMXBean
        ? ((ThreadMXBean) THREADS).getThreadAllocatedBytes(Thread.currentThread().getId())
        : -1;
  }
}
