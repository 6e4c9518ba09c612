package org.csprop.tls.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.util.internal.logging.InternalLoggerFactory;
import org.csprop.testkit.Uncaught;
import org.junit.jupiter.api.Test;

class NettyFaultsTest {
  @Test
  void aLackOfMemoryThatNettyOnlyLogsIsEscalated() throws Exception {
    InternalLoggerFactory before = InternalLoggerFactory.getDefaultFactory();
    try (Uncaught uncaught = new Uncaught()) {
      NettyFaults.install();
      OutOfMemoryError memory = new OutOfMemoryError("a test's");
      InternalLoggerFactory.getInstance("loop").warn("A task failed: {}", "task", memory);
      assertThat(uncaught.next()).isSameAs(memory);
    } finally {
      InternalLoggerFactory.setDefaultFactory(before);
    }
  }
}
