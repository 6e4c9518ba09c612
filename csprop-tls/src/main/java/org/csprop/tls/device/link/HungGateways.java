package org.csprop.tls.device.link;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.csprop.ops.Addresses;
import org.csprop.ops.Faults;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The gateways that let a request time out. Handshakes pass them over, while a background thread
 * tries them at growing intervals. Safe for many threads.
 */
final class HungGateways {
  private static final Logger LOG = LoggerFactory.getLogger(HungGateways.class);
  private static final Duration FIRST_PAUSE = Duration.ofSeconds(1);
  private static final Duration LONGEST_PAUSE = Duration.ofMinutes(5);

  /** Discovered gateways come and go. Past this many, the oldest is forgotten. */
  private static final int MAX_REMEMBERED = 64;

  /** Runs a task after a pause, off the caller's thread. */
  interface Scheduler {
    void after(Duration pause, Runnable task);
  }

  /** Asks a gateway again for what it did not answer. */
  interface Probe {
    void run() throws IOException;
  }

  private final Scheduler scheduler;
  private final Map<InetSocketAddress, Rest> rests = new LinkedHashMap<>();
  private boolean closed;

  private static final class Rest {
    Duration pause = FIRST_PAUSE;

    /** Null once a probe has had an answer. */
    @Nullable Probe probe;

    boolean isScheduled;
  }

  HungGateways(Scheduler scheduler) {
    this.scheduler = scheduler;
  }

  /** Runs each probe on a daemon thread of its own, so that none lives while all is well. */
  static void inBackground(Duration pause, Runnable task) {
    Executor ownThread =
        each -> {
          Thread thread = new Thread(() -> Faults.reported(each), "csprop-gateway-probe");
          thread.setDaemon(true);
          thread.start();
        };
    CompletableFuture.delayedExecutor(pause.toMillis(), TimeUnit.MILLISECONDS, ownThread)
        .execute(task);
  }

  /** Returns the gateways to pass over, and sees that each will be probed. */
  synchronized List<InetSocketAddress> resting() {
    List<InetSocketAddress> resting = new ArrayList<>();
    rests.forEach(
        (gateway, rest) -> {
          if (rest.probe != null) {
            resting.add(gateway);
            schedule(gateway, rest);
          }
        });
    return resting;
  }

  synchronized void timedOut(InetSocketAddress gateway, Probe probe) {
    if (closed) {
      return;
    }
    Rest rest = rests.computeIfAbsent(gateway, unused -> new Rest());
    rest.probe = probe;
    schedule(gateway, rest);
    if (rests.size() > MAX_REMEMBERED) {
      rests.remove(rests.keySet().iterator().next());
    }
  }

  /** Only this resets the pause, or a gateway could answer probes alone and stall each second. */
  synchronized void answeredHandshake(InetSocketAddress gateway) {
    rests.remove(gateway);
  }

  synchronized void close() {
    closed = true;
    rests.clear();
  }

  private void schedule(InetSocketAddress gateway, Rest rest) {
    if (!rest.isScheduled) {
      rest.isScheduled = true;
      scheduler.after(rest.pause, () -> probe(gateway, rest));
      Duration twice = rest.pause.multipliedBy(2);
      rest.pause = twice.compareTo(LONGEST_PAUSE) < 0 ? twice : LONGEST_PAUSE;
    }
  }

  private void probe(InetSocketAddress gateway, Rest rest) {
    Probe probe;
    synchronized (this) {
      probe = rests.get(gateway) == rest ? rest.probe : null;
    }
    boolean isStillHung = false;
    try {
      if (probe != null) {
        probe.run();
      }
    } catch (SocketTimeoutException e) {
      isStillHung = true;
    } catch (IOException e) {
      LOG.debug("gateway {} now fails at once, which costs little", Addresses.format(gateway), e);
    } finally {
      conclude(gateway, rest, isStillHung);
    }
  }

  /** At the longest pause only a handshake sets off a probe, so a forgotten factory falls quiet. */
  private synchronized void conclude(InetSocketAddress gateway, Rest rest, boolean isStillHung) {
    rest.isScheduled = false;
    if (!isStillHung) {
      rest.probe = null;
    } else if (rest.pause.compareTo(LONGEST_PAUSE) < 0) {
      schedule(gateway, rest);
    }
  }
}
