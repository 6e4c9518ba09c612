package org.csprop.dnssec.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.csprop.dnssec.gateway.source.HeldReplies;
import org.csprop.dnssec.gateway.source.QueryBudget;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Which lookup ends when the memory for replies is used up. */
@Timeout(60)
class HeldRepliesTest {
  private final AtomicLong time = new AtomicLong();
  private final HeldReplies held = new HeldReplies(1000, time::get);
  private final CountDownLatch release = new CountDownLatch(1);

  @Test
  void theLargestStalledLookupMakesRoomEvenForALargerNewOne() throws Exception {
    Future<String> small = stalled(100);
    Future<String> large = stalled(400);
    time.addAndGet(TimeUnit.SECONDS.toNanos(1));
    try (QueryBudget work = new QueryBudget(time::get, held)) {
      work.hold(800);
    }
    release.countDown();
    assertThat(large.get()).contains("short of memory");
    assertThat(small.get()).isEqualTo("finished");
  }

  @Test
  void aLookupThatAsksForTooMuchEndsAndLeavesItsThreadAndItsRoomUsable() throws Exception {
    try (QueryBudget work = new QueryBudget(time::get, held)) {
      work.hold(600);
      assertThatThrownBy(() -> work.hold(600)).hasMessageContaining("short of memory");
    }
    assertThat(Thread.currentThread().isInterrupted()).isFalse();
    try (QueryBudget work = new QueryBudget(time::get, held)) {
      work.hold(1000);
    }
  }

  private Future<String> stalled(int bytes) throws InterruptedException {
    CountDownLatch holding = new CountDownLatch(1);
    Future<String> outcome =
        Mocks.inBackground(
            () -> {
              try (QueryBudget work = new QueryBudget(time::get, held)) {
                work.hold(bytes);
                holding.countDown();
                try {
                  release.await();
                } catch (InterruptedException evicted) {
                  work.check();
                }
                return "finished";
              } catch (QueryBudget.Spent e) {
                return e.summary;
              }
            });
    holding.await();
    return outcome;
  }
}
