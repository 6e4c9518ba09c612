package org.csprop.ops.loop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.channels.ClosedChannelException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.csprop.testkit.Uncaught;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class EventLoopTest {
  private static final long MILLI = TimeUnit.MILLISECONDS.toNanos(1);
  private final List<String> ran = new ArrayList<>();
  @AutoClose private final EventLoop loop = new EventLoop();

  @Test
  void timersRunInOrderUnlessCancelled() throws IOException {
    loop.schedule(500 * MILLI, () -> ran.add("late"));
    loop.schedule(0, () -> ran.add("cancelled")).cancel();
    loop.schedule(0, () -> ran.add("first"));
    loop.schedule(0, () -> ran.add("second"));
    while (!ran.contains("late")) {
      loop.turn();
    }
    assertThat(ran).containsExactly("first", "second", "late");
  }

  @Test
  void aTimerThatComesDueInATurnWaitsForTheSocketsOnceMore() throws IOException {
    loop.execute(() -> loop.schedule(0, () -> ran.add("timer")));
    loop.turn();
    assertThat(ran).isEmpty();
    loop.turn();
    assertThat(ran).containsExactly("timer");
  }

  @Test
  void aTaskThatAddsAnotherCannotKeepTheSocketsWaiting() throws IOException {
    loop.execute(() -> loop.execute(() -> ran.add("added")));
    loop.turn();
    assertThat(ran).isEmpty();
    loop.turn();
    assertThat(ran).containsExactly("added");
  }

  @Test
  void itsThreadReportsAnErrorAndGoesOn() throws Exception {
    try (Uncaught uncaught = new Uncaught();
        LoopThread thread = new LoopThread(loop, "test", true)) {
      StackOverflowError bug = new StackOverflowError();
      loop.execute(
          () -> {
            throw bug;
          });
      assertThat(uncaught.next()).isSameAs(bug);
      assertThat(thread.call(() -> "alive")).isEqualTo("alive");
    }
  }

  @Test
  void closingFreesItsPortsAndLeavesNoCallerWaiting() throws IOException {
    LoopThread thread = new LoopThread(loop, "test", true);
    InetSocketAddress any = new InetSocketAddress("127.0.0.1", 0);
    InetSocketAddress bound = thread.call(() -> new Acceptor(loop, any, c -> c.close()).address());
    thread.close();
    new ServerSocket(bound.getPort(), 1, bound.getAddress()).close();
    assertThatIOException()
        .isThrownBy(() -> thread.call(() -> "late"))
        .isInstanceOf(ClosedChannelException.class);
  }
}
