package org.csprop.ops;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/**
 * The order in which a device tries its gateways. It stays with one for as long as that works. None
 * is ever ruled out, so a failure is not held against a gateway when there is no better one. Safe
 * for many threads.
 *
 * @param <T> what names a gateway
 */
public final class Rotation<T> {
  /** How long a gateway that was caught lying comes after every other. */
  static final Duration SET_ASIDE = Duration.ofMinutes(10);

  /** Up to this many liars stay set aside even if they withdraw and announce themselves again. */
  private static final int MAX_REMEMBERED = 64;

  private final Supplier<? extends Collection<T>> gateways;
  private final LongSupplier nanoTime;
  private final Set<T> queue = new LinkedHashSet<>();
  private final Map<T, Long> setAsideAt = new HashMap<>();

  /** Rotates among what the supplier names at each moment. A newcomer joins at the back. */
  public Rotation(Supplier<? extends Collection<T>> gateways, LongSupplier nanoTime) {
    this.gateways = gateways;
    this.nanoTime = nanoTime;
  }

  /** Returns every gateway, the best first. */
  public synchronized List<T> order() {
    Collection<T> current = gateways.get();
    if (!queue.containsAll(current) || queue.size() != current.size()) {
      queue.retainAll(current);
      queue.addAll(current);
    }
    if (setAsideAt.isEmpty()) {
      return new ArrayList<>(queue);
    }
    long now = nanoTime.getAsLong();
    if (setAsideAt.size() > MAX_REMEMBERED) {
      setAsideAt.keySet().retainAll(queue);
    }
    setAsideAt.values().removeIf(since -> now - since >= SET_ASIDE.toNanos());
    List<T> order = new ArrayList<>(queue);
    order.sort(Comparator.comparing(setAsideAt::containsKey));
    return order;
  }

  /** Sends a gateway that failed to the back. */
  public synchronized void demote(T gateway) {
    if (queue.remove(gateway)) {
      queue.add(gateway);
    }
  }

  /**
   * Puts a gateway behind even those that failed, for ten minutes. Returns false if it was there
   * already.
   */
  public synchronized boolean setAside(T gateway) {
    demote(gateway);
    return setAsideAt.put(gateway, nanoTime.getAsLong()) == null;
  }

  /** Tells whether a gateway is set aside, as of the last call of {@link #order}. */
  public synchronized boolean isSetAside(T gateway) {
    return setAsideAt.containsKey(gateway);
  }
}
