package org.csprop.dnssec.transport;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.DataInputStream;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.csprop.ops.loop.EventLoop;
import org.csprop.ops.loop.LoopThread;
import org.csprop.testkit.Listener;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Many queries from one loop to a gateway that answers when, and as, the test says. */
class GatewayLinkTest {
  private final BlockingQueue<Asked> arrivals = new LinkedBlockingQueue<>();
  private final BlockingQueue<Socket> hungUp = new LinkedBlockingQueue<>();
  private final ReplyRoom room = new ReplyRoom();
  private final EventLoop loop = new EventLoop();
  @AutoClose private final LoopThread thread = new LoopThread(loop, "test", true);
  @AutoClose private final Listener gateway = new Listener(this::read);
  private TcpFirst link = new TcpFirst(gateway.address(), Duration.ofMinutes(1));

  private record Asked(Socket socket, byte[] query) {
    void echo() throws IOException {
      socket.getOutputStream().write(framed(query));
    }
  }

  GatewayLinkTest() throws IOException {}

  @Test
  void aFewQueriesHaveAConnectionEachAndMoreShareThemByEights() throws Exception {
    List<CompletableFuture<byte[]>> replies = new ArrayList<>();
    List<Asked> asked = new ArrayList<>();
    for (int[] step : new int[][] {{8, 8}, {64, 8}, {200, 25}}) {
      while (replies.size() < step[0]) {
        replies.add(send(query(replies.size(), 0)));
        asked.add(next(arrivals));
      }
      assertThat(gateway.connections()).isEqualTo(step[1]);
    }
    for (int id = 199; id >= 0; id--) {
      asked.get(id).echo();
      assertThat(replies.get(id).get()).isEqualTo(query(id, 0));
    }
    for (int spare = 0; spare < 25 - 8; spare++) {
      next(hungUp);
    }
    send(query(0, 0));
    next(arrivals);
    assertThat(gateway.connections()).isEqualTo(25);
  }

  @Test
  void queriesWithOneIdNeverShareAConnection() throws Exception {
    var replies = IntStream.range(0, 10).mapToObj(mark -> send(query(7, mark))).toList();
    List<Asked> asked = new ArrayList<>();
    while (asked.size() < 10) {
      asked.add(0, next(arrivals));
    }
    for (Asked each : asked) {
      each.echo();
    }
    for (int mark = 0; mark < 10; mark++) {
      assertThat(replies.get(mark).get()).isEqualTo(query(7, mark));
    }
  }

  @Test
  void pastItsConnectionsAQueryIsLeftToUdp() throws Exception {
    for (int mark = 0; mark < 96; mark++) {
      send(query(7, mark));
      next(arrivals);
    }
    assertThat(send(query(7, 96)))
        .failsWithin(Duration.ofMinutes(1))
        .withThrowableThat()
        .withMessageContaining("nothing listens");
    assertThat(gateway.connections()).isEqualTo(96);
  }

  @Test
  void repliesThatNeverEndShareOneLimitAmongGateways() throws Exception {
    for (int mark = 0; mark < 70; mark++) {
      link = new TcpFirst(gateway.address(), Duration.ofMinutes(5));
      send(query(7, mark));
      next(arrivals).socket.getOutputStream().write(new byte[] {-1, -1});
    }
    for (int dropped = 0; dropped < 70 - 64; dropped++) {
      assertThat(next(hungUp)).isNotNull();
    }
  }

  @Test
  void aReplyMayComeInAnyPieces() throws Exception {
    CompletableFuture<byte[]> reply = send(query(1, 0));
    Asked asked = next(arrivals);
    byte[] longest = Arrays.copyOf(asked.query, 0xffff);
    byte[] framed = framed(longest);
    for (int i = 0; i < 4; i++) {
      asked.socket.getOutputStream().write(framed[i]);
      thread.call(() -> "a turn has passed");
    }
    asked.socket.getOutputStream().write(framed, 4, framed.length - 4);
    assertThat(reply.get()).isEqualTo(longest);
  }

  @Test
  void aReplyWithAnotherIdIsNotTaken() throws Exception {
    CompletableFuture<byte[]> reply = send(query(1, 0));
    next(arrivals).socket.getOutputStream().write(framed(query(2, 0)));
    assertThat(reply)
        .failsWithin(Duration.ofMinutes(2))
        .withThrowableThat()
        .withMessageContaining("no answer from");
  }

  @Test
  void allThatADroppedConnectionCarriedIsSentAgain() throws Exception {
    var replies = IntStream.range(0, 24).mapToObj(id -> send(query(id, 0))).toList();
    for (int i = 0; i < 24; i++) {
      next(arrivals);
    }
    gateway.hangUp();
    while (!replies.stream().allMatch(CompletableFuture::isDone)) {
      Asked asked = arrivals.poll(10, TimeUnit.MILLISECONDS);
      try {
        if (asked != null) {
          asked.echo();
        }
      } catch (IOException expected) {
        // It was sent again on a connection that was about to be dropped too.
      }
    }
    assertThat(replies).allMatch(reply -> !reply.isCompletedExceptionally());
  }

  @Test
  void aKeptConnectionThatHasFallenSilentIsReplacedInTime() throws Exception {
    link = new TcpFirst(gateway.address(), Duration.ofSeconds(6));
    CompletableFuture<byte[]> first = send(query(1, 0));
    next(arrivals).echo();
    first.get();
    CompletableFuture<byte[]> reply = send(query(2, 0));
    Socket forgotten = next(arrivals).socket;
    Asked again = next(arrivals);
    again.echo();
    assertThat(again.socket).isNotSameAs(forgotten);
    assertThat(reply.get()).isEqualTo(query(2, 0));
    assertThat(next(hungUp)).isSameAs(forgotten);
  }

  @Test
  void aQueryThatTimedOutTakesItsConnectionOutOfUse() throws Exception {
    link = new TcpFirst(gateway.address(), Duration.ofSeconds(1));
    assertThat(send(query(1, 0)))
        .failsWithin(Duration.ofMinutes(1))
        .withThrowableThat()
        .withMessageContaining("timed out after 1000 ms");
    assertThat(next(hungUp)).isSameAs(next(arrivals).socket);
  }

  @Test
  void aGatewayThatHasLeftKeepsNoConnection() throws Exception {
    CompletableFuture<byte[]> reply = send(query(1, 0));
    Asked asked = next(arrivals);
    link.close();
    asked.echo();
    assertThat(reply.get()).isEqualTo(query(1, 0));
    assertThat(next(hungUp)).isSameAs(asked.socket);
  }

  @Test
  void aCallerThatWaitsCanBeInterrupted() {
    Thread.currentThread().interrupt();
    try {
      assertThatIOException()
          .isThrownBy(() -> link.exchange(query(1, 0)))
          .isInstanceOf(InterruptedIOException.class);
    } finally {
      assertThat(Thread.interrupted()).isTrue();
    }
  }

  private CompletableFuture<byte[]> send(byte[] query) {
    CompletableFuture<byte[]> result = new CompletableFuture<>();
    ReplyListener listener =
        new ReplyListener() {
          @Override
          public void replied(byte[] reply) {
            result.complete(reply);
          }

          @Override
          public void failed(IOException cause) {
            result.completeExceptionally(cause);
          }
        };
    TcpFirst current = link;
    loop.execute(() -> current.send(loop, room, query, listener));
    return result;
  }

  private void read(Socket socket) throws IOException {
    try {
      DataInputStream in = new DataInputStream(socket.getInputStream());
      while (true) {
        arrivals.add(new Asked(socket, in.readNBytes(in.readUnsignedShort())));
      }
    } finally {
      hungUp.add(socket);
    }
  }

  private static <T> T next(BlockingQueue<T> queue) throws InterruptedException {
    T next = queue.poll(1, TimeUnit.MINUTES);
    assertThat(next).isNotNull();
    return next;
  }

  private static byte[] query(int id, int mark) {
    return ByteBuffer.allocate(13).putShort((short) id).put(12, (byte) mark).array();
  }

  private static byte[] framed(byte[] message) {
    return ByteBuffer.allocate(2 + message.length)
        .putShort((short) message.length)
        .put(message)
        .array();
  }
}
