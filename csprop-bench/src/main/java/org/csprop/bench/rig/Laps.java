package org.csprop.bench.rig;

import java.util.Arrays;
import java.util.List;

/** A stopwatch that gives each moment of one call to one of its parts. The first part starts. */
public final class Laps {
  private final List<String> names;
  private final long[] nanos;
  private int current;
  private long since;

  /** Names the parts. */
  public Laps(String... names) {
    this.names = List.of(names);
    nanos = new long[names.length];
  }

  /** Returns the parts' names. */
  public List<String> names() {
    return names;
  }

  /** Returns a part's share of the last call. */
  public long nanos(int part) {
    return nanos[part];
  }

  /** Moves to another part, and returns the one that it left. */
  public int enter(int part) {
    int left = current;
    stop(System.nanoTime());
    current = part;
    return left;
  }

  void start(long now) {
    Arrays.fill(nanos, 0);
    current = 0;
    since = now;
  }

  void stop(long now) {
    nanos[current] += now - since;
    since = now;
  }
}
