package org.csprop.tls.device.link;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetSocketAddress;
import java.net.SocketTimeoutException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.csprop.tls.fixture.Loopback;
import org.junit.jupiter.api.Test;

class HungGatewaysTest {
  private static final InetSocketAddress GATEWAY = Loopback.at(1);

  private final List<Long> pauses = new ArrayList<>();
  private final Deque<Runnable> due = new ArrayDeque<>();
  private final HungGateways hung =
      new HungGateways(
          (pause, task) -> {
            pauses.add(pause.toSeconds());
            due.add(task);
          });
  private boolean isSilent = true;
  private int probes;

  @Test
  void probesSlowDownAndThenWaitForAHandshake() {
    hung.timedOut(GATEWAY, this::probe);
    assertThat(hung.resting()).containsExactly(GATEWAY);
    runAll();
    assertThat(pauses).containsExactly(1L, 2L, 4L, 8L, 16L, 32L, 64L, 128L, 256L);
    isSilent = false;
    assertThat(hung.resting()).containsExactly(GATEWAY);
    runAll();
    assertThat(pauses).hasSize(10).endsWith(300L);
    assertThat(hung.resting()).isEmpty();
  }

  @Test
  void answeringProbesAloneDoesNotShortenThePause() {
    isSilent = false;
    for (int i = 0; i < 3; i++) {
      hung.timedOut(GATEWAY, this::probe);
      runAll();
    }
    hung.answeredHandshake(GATEWAY);
    hung.timedOut(GATEWAY, this::probe);
    assertThat(pauses).containsExactly(1L, 2L, 4L, 1L);
  }

  @Test
  void aClosedFactorySendsNoProbe() {
    hung.timedOut(GATEWAY, this::probe);
    hung.close();
    hung.timedOut(GATEWAY, this::probe);
    runAll();
    assertThat(probes).isZero();
  }

  private void probe() throws SocketTimeoutException {
    probes++;
    if (isSilent) {
      throw new SocketTimeoutException();
    }
  }

  private void runAll() {
    while (!due.isEmpty()) {
      due.remove().run();
    }
  }
}
