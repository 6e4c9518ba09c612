package org.csprop.tls.device;

import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The last few things that were used. Safe for many threads. */
final class Recent<K, V> {
  private final Map<K, V> entries = new LinkedHashMap<>(16, 0.75f, true);
  private final int capacity;

  Recent(int capacity) {
    this.capacity = capacity;
  }

  synchronized @Nullable V get(K key) {
    return entries.isEmpty() ? null : entries.get(key);
  }

  boolean has(K key, V value) {
    return value.equals(get(key));
  }

  synchronized void put(K key, V value) {
    if (capacity > 0) {
      entries.put(key, value);
    }
    if (entries.size() > capacity) {
      entries.remove(entries.keySet().iterator().next());
    }
  }
}
