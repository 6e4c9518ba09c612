package org.csprop.dnssec.transport;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

/** What ends the suspicion that a path loses large replies. */
class GatewayPathTest {
  private final AtomicLong time = new AtomicLong();
  private final GatewayPath path = new GatewayPath(time::get);

  GatewayPathTest() {
    path.suspect(time.incrementAndGet());
  }

  @Test
  void aLargeReplyEndsItAtOnce() {
    assertThat(path.plan()).isEqualTo(GatewayPath.Plan.TCP_ON_TRIAL);
    path.heard(5000, true);
    assertThat(path.plan()).isEqualTo(GatewayPath.Plan.TCP);
  }

  @Test
  void aSmallReplyEndsItOnlyAfterHalfAMinute() {
    path.heard(100, true);
    assertThat(path.plan()).isEqualTo(GatewayPath.Plan.TCP_ON_TRIAL);
    time.addAndGet(TimeUnit.SECONDS.toNanos(31));
    path.heard(100, true);
    assertThat(path.plan()).isEqualTo(GatewayPath.Plan.TCP);
  }
}
