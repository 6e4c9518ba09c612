package org.csprop.tls.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.channel.embedded.EmbeddedChannel;
import java.net.InetAddress;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import org.csprop.ops.Meters;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WorkQueueTest {
  private final EmbeddedChannel loop = new EmbeddedChannel();
  private final Queue<Runnable> provers = new ArrayDeque<>();
  private long nanos;
  private final WorkQueue queue =
      new WorkQueue(provers::add, new LoopShare(4, () -> nanos), 1, 2, Meters.NONE);
  private final List<String> events = new ArrayList<>();

  @Test
  void aFullQueueTurnsAwayTheGreediestAtOnce() {
    ClientConnection greedy = submit("earlier", connection());
    finishAll();
    submit("running", connection());
    submit("greedy", greedy);
    submit("first", connection());
    submit("second", connection());
    assertThat(events).containsExactly("earlier", "greedy BUSY");
    finishAll();
    assertThat(events).endsWith("running", "first", "second");
  }

  @Test
  void aNewcomerGoesAheadOfAConnectionThatKeepsAsking() {
    ClientConnection greedy = submit("earlier", connection());
    finishAll();
    submit("running", connection());
    submit("greedy", greedy);
    submit("newcomer", connection());
    finishAll();
    assertThat(events).endsWith("newcomer", "greedy");
  }

  @Test
  void aStreamOfNewcomersDoesNotStarveAConnectionThatIsKept() {
    ClientConnection kept = submit("earlier", connection());
    submit("newcomer", connection());
    submit("kept", kept);
    for (int i = 0; i < 10; i++) {
      provers.remove().run();
      loop.runPendingTasks();
      submit("newcomer", connection());
    }
    assertThat(events).contains("kept");
  }

  @Test
  void aCancelledOrFailedJobHoldsNoPlace() {
    queue.submit(
        connection(),
        1,
        () -> {
          throw new IllegalStateException("broken");
        },
        frames -> events.add("done"),
        refusal -> events.add(refusal.getMessage()));
    queue.cancel(submit("gone", connection()));
    submit("next", connection());
    finishAll();
    assertThat(events).containsExactly("its prover failed", "next");
  }

  @Test
  void anIdleLoopDoesSmallWorkItself() {
    submitBounded("small", 4);
    assertThat(provers).isEmpty();
    loop.runPendingTasks();
    assertThat(events).containsExactly("small");
  }

  @Test
  void workThatIsLargeOrOfUnknownCostGoesToAProver() {
    submitBounded("large", 5);
    assertThat(provers).hasSize(1);
    finishAll();
    submit("relay", connection());
    assertThat(provers).hasSize(1);
  }

  @Test
  void smallWorkWaitsItsTurnWhileAProverIsBusy() {
    submit("running", connection());
    submit("waiting", connection());
    submitBounded("small", 1);
    assertThat(nanos).as("the time that it has run for").isZero();
    finishAll();
    assertThat(events).containsExactly("running", "waiting", "small");
  }

  @ParameterizedTest
  @CsvSource({"299, 1", "300, 0"})
  void theLoopRestsThreeTimesAsLongAsItWorked(int pause, int handedToProvers) {
    submitBounded("first", 1);
    loop.runPendingTasks();
    nanos += pause;
    submitBounded("second", 1);
    assertThat(provers).hasSize(handedToProvers);
  }

  /** The work takes 100 ns. */
  private void submitBounded(String name, int units) {
    queue.submitBounded(
        connection(),
        units,
        () -> {
          nanos += 100;
          return List.of();
        },
        frames -> events.add(name),
        e -> events.add(name + " " + e.reason()));
  }

  private ClientConnection connection() {
    return new ClientConnection(InetAddress.getLoopbackAddress(), loop);
  }

  private ClientConnection submit(String name, ClientConnection owner) {
    queue.submit(
        owner, 1, List::of, frames -> events.add(name), e -> events.add(name + " " + e.reason()));
    return owner;
  }

  private void finishAll() {
    while (!provers.isEmpty()) {
      provers.remove().run();
      loop.runPendingTasks();
    }
  }
}
