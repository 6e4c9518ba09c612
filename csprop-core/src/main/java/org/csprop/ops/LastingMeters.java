package org.csprop.ops;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongSupplier;

/**
 * For the parts of a service that are built again on a reload. A figure that is registered again
 * takes the last one's place, and a counter goes on counting.
 */
public final class LastingMeters implements Meters {
  private final Meters registry;
  private final Map<List<String>, LongSupplier> values = new ConcurrentHashMap<>();
  private final Map<List<String>, LongAdder> counters = new ConcurrentHashMap<>();

  /** Passes each figure on to a registry once. */
  public LastingMeters(Meters registry) {
    this.registry = registry;
  }

  @Override
  public void register(Kind kind, String name, String help, LongSupplier value, String... labels) {
    List<String> series = series(name, labels);
    if (values.put(series, value) == null) {
      registry.register(
          kind, name, help, () -> values.getOrDefault(series, () -> 0).getAsLong(), labels);
    }
  }

  @Override
  public LongAdder counter(String name, String help, String... labels) {
    return counters.computeIfAbsent(
        series(name, labels), same -> registry.counter(name, help, labels));
  }

  private static List<String> series(String name, String... labels) {
    List<String> series = new ArrayList<>(List.of(labels));
    series.add(name);
    return series;
  }
}
