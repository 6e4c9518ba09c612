package org.csprop.ops;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.ToLongBiFunction;
import org.jspecify.annotations.Nullable;

/** A map within a limit, past which the entries used least recently go. Safe for many threads. */
public final class Lru<K, V> {
  private final Map<K, V> entries = new LinkedHashMap<>(16, 0.75f, true);
  private final long limit;
  private final ToLongBiFunction<K, V> weigher;
  private final BiConsumer<K, V> evicted;
  private long weight;

  /** Holds this many entries. */
  public Lru(int capacity) {
    this(capacity, (key, value) -> 1, (key, value) -> {});
  }

  /** Holds entries up to a total weight, and hands on each one that it has no room for. */
  public Lru(long limit, ToLongBiFunction<K, V> weigher, BiConsumer<K, V> evicted) {
    this.limit = limit;
    this.weigher = weigher;
    this.evicted = evicted;
  }

  /** Returns a key's value, which counts as a use. An empty map does not even hash the key. */
  public synchronized @Nullable V get(K key) {
    return entries.isEmpty() ? null : entries.get(key);
  }

  /** Sets a key's value. */
  public synchronized void put(K key, V value) {
    if (limit == 0) {
      return;
    }
    V replaced = entries.put(key, value);
    weight += weigher.applyAsLong(key, value);
    weight -= replaced == null ? 0 : weigher.applyAsLong(key, replaced);
    while (weight > limit) {
      Map.Entry<K, V> eldest = entries.entrySet().iterator().next();
      evicted.accept(eldest.getKey(), eldest.getValue());
      remove(eldest.getKey());
    }
  }

  /** Removes a key, and returns its value. */
  public synchronized @Nullable V remove(K key) {
    V value = entries.remove(key);
    weight -= value == null ? 0 : weigher.applyAsLong(key, value);
    return value;
  }

  /** Removes every key. */
  public synchronized void clear() {
    entries.clear();
    weight = 0;
  }

  /** Counts the entries. */
  public synchronized int size() {
    return entries.size();
  }

  /** Returns the weight of all the entries. */
  public synchronized long weight() {
    return weight;
  }
}
