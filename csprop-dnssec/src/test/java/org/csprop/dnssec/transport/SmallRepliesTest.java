package org.csprop.dnssec.transport;

import static org.assertj.core.api.Assertions.assertThat;
import static org.csprop.dnssec.fixture.Devices.lookUp;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.csprop.dnssec.device.LookupResult;
import org.csprop.dnssec.device.Status;
import org.csprop.dnssec.device.Validator;
import org.csprop.dnssec.fixture.Devices;
import org.csprop.dnssec.fixture.Dns;
import org.csprop.dnssec.fixture.Hierarchy;
import org.csprop.dnssec.fixture.MovingClock;
import org.csprop.dnssec.gateway.Gateway;
import org.csprop.dnssec.wire.Query;
import org.csprop.ops.loop.EventLoop;
import org.csprop.rsa.Check;
import org.csprop.rsa.Checker;
import org.csprop.testkit.Listener;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.xbill.DNS.Name;

/** A gateway behind a path that loses large replies, or all of TCP. */
class SmallRepliesTest {
  private static final String WWW = "www.evil.com A";

  private final Gateway gateway =
      Gateway.forwardingTo(List.of(Hierarchy.get().unbound.transport())).build();
  private final MovingClock clock = new MovingClock();
  private final AtomicInteger overTcp = new AtomicInteger();
  private final CountDownLatch datagramAnswered = new CountDownLatch(1);
  private final Set<Name> stalledOverUdp = ConcurrentHashMap.newKeySet();
  private volatile Path path = Path.WHOLE;
  @AutoClose private final Listener tcp = new Listener(this::serveTcp);
  @AutoClose private final DatagramSocket udp = new DatagramSocket(tcp.address());

  @AutoClose
  private final TcpFirst link = new TcpFirst(tcp.address(), Duration.ofSeconds(4), clock::nanoTime);

  enum Path {
    WHOLE,
    DROPS_LARGE_PACKETS,
    REFUSES_TCP,
    SLOW
  }

  SmallRepliesTest() throws IOException {
    Listener.background(this::serveUdp);
  }

  @ParameterizedTest
  @EnumSource(names = {"DROPS_LARGE_PACKETS", "REFUSES_TCP"})
  void itFallsBackRemembersThatAndLaterTriesProofsAgain(Path fault) throws IOException {
    path = fault;
    Validator device = device().build();
    LookupResult first = lookUp(device, WWW);
    assertThat(first.status()).isEqualTo(Status.SECURE);
    assertThat(first.checks(Check.FULL)).isPositive();
    assertThat(link.trouble()).contains("over UDP");

    overTcp.set(0);
    clock.pass(Duration.ofSeconds(59));
    assertThat(lookUp(device, WWW).status()).isEqualTo(Status.SECURE);
    assertThat(overTcp).hasValue(0);

    clock.pass(Duration.ofSeconds(1));
    assertThat(lookUp(device, WWW).status()).isEqualTo(Status.SECURE);
    assertThat(overTcp).hasPositiveValue();
    assertThat(link.trouble()).contains("over UDP");

    path = Path.WHOLE;
    udp.close();
    clock.pass(Duration.ofMinutes(1));
    assertThat(lookUp(device, WWW).checks(Check.WITNESS)).isEqualTo(6);
    assertThat(link.trouble()).isNull();
  }

  @ParameterizedTest
  @EnumSource(names = {"WITNESS", "PAPER"})
  void aDeviceThatRequiresProofsGetsNoAnswerWithout(Check check) {
    path = Path.REFUSES_TCP;
    LookupResult result = lookUp(device().checker(Checker.of(check)).requireProofs().build(), WWW);
    assertThat(result.status()).isIn(Status.ERROR, Status.BOGUS);
    assertThat(result.reason().orElseThrow()).containsAnyOf("truncated", "proofs are required");
  }

  @Test
  void aSlowReplyWithProofsBeatsAnEarlierOneWithout() {
    path = Path.SLOW;
    assertThat(lookUp(device().build(), WWW).checks(Check.WITNESS)).isEqualTo(6);
    assertThat(link.trouble()).isNull();
  }

  @Test
  void namesThatStallCostFewDatagramsAndCannotHideThatRepliesAreLost() throws Exception {
    path = Path.DROPS_LARGE_PACKETS;
    Validator device = device().build();
    CountDownLatch failed = new CountDownLatch(40);
    ReplyListener counting =
        new ReplyListener() {
          @Override
          public void replied(byte[] reply) {
            throw new AssertionError("nothing answers these");
          }

          @Override
          public void failed(IOException cause) {
            failed.countDown();
          }
        };
    ReplyRoom room = new ReplyRoom();
    try (EventLoop loop = new EventLoop()) {
      for (int i = 0; i < 40; i++) {
        link.send(loop, room, Dns.query("dead" + i + " A").toWire(), counting);
      }
      while (failed.getCount() > 0) {
        loop.turn();
      }
    }
    assertThat(stalledOverUdp).hasSize(16);
    assertThat(link.path.plan()).isEqualTo(GatewayPath.Plan.TCP_ON_TRIAL);
    assertThat(lookUp(device, WWW).status()).isEqualTo(Status.SECURE);
    assertThat(link.path.plan()).isEqualTo(GatewayPath.Plan.UDP);
  }

  @Test
  void aGatewayThatIsGoneIsSaidToBe() throws IOException {
    tcp.close();
    udp.close();
    assertThat(lookUp(device().build(), WWW).status()).isEqualTo(Status.ERROR);
    assertThat(link.trouble()).startsWith("does not answer: nothing listens");
  }

  /** The gateway's caches are filled first, so that a loaded machine does not look like a fault. */
  private Validator.Builder device() {
    lookUp(Devices.through(gateway.inMemory()).build(), WWW);
    return Devices.through(link).cachedZones(0);
  }

  private void serveTcp(Socket socket) throws Exception {
    DataInputStream in = new DataInputStream(socket.getInputStream());
    DataOutputStream out = new DataOutputStream(socket.getOutputStream());
    while (true) {
      byte[] query = in.readNBytes(in.readUnsignedShort());
      if (stalls(query)) {
        continue;
      }
      byte[] reply = gateway.inMemory().exchange(query);
      overTcp.incrementAndGet();
      if (path == Path.REFUSES_TCP) {
        return;
      }
      if (path == Path.SLOW) {
        datagramAnswered.await();
        Thread.sleep(400);
      }
      if (path != Path.DROPS_LARGE_PACKETS || reply.length <= 1400) {
        out.writeShort(reply.length);
        out.write(reply);
      }
    }
  }

  private static boolean stalls(byte[] query) {
    return Dns.parse(query).getQuestion().getName().toString().startsWith("dead");
  }

  private Void serveUdp() throws IOException {
    while (true) {
      DatagramPacket packet = new DatagramPacket(new byte[512], 512);
      udp.receive(packet);
      byte[] query = Arrays.copyOf(packet.getData(), packet.getLength());
      if (stalls(query)) {
        stalledOverUdp.add(Dns.parse(query).getQuestion().getName());
        continue;
      }
      packet.setData(Query.serve(query, false, gateway).orElseThrow());
      udp.send(packet);
      datagramAnswered.countDown();
    }
  }
}
