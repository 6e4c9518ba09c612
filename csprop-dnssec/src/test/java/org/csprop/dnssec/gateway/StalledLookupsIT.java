package org.csprop.dnssec.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import org.csprop.dnssec.fixture.Dns;
import org.csprop.dnssec.fixture.Service;
import org.csprop.dnssec.transport.Transports;
import org.csprop.dnssec.wire.ProofOption;
import org.csprop.dnssec.wire.Transport;
import org.csprop.rsa.ProofRequest;
import org.csprop.testkit.Daemon;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.xbill.DNS.DClass;
import org.xbill.DNS.Flags;
import org.xbill.DNS.Message;
import org.xbill.DNS.Name;
import org.xbill.DNS.Record;
import org.xbill.DNS.Section;
import org.xbill.DNS.Type;

/** The gateway's jar, in its unit's heap, while one client's lookups stall. */
@Timeout(480)
class StalledLookupsIT {
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
  private static final int STALLED = 200;
  private static final int BURST = 10;

  @TempDir Path dir;

  /** The gateway knows the server as its upstream or as the root. */
  private record Setting(boolean forwards, String zone) {}

  @Test
  void healthyNamesAreAnsweredMeanwhile() throws Exception {
    stall(
        List.of(
            new Setting(true, "dead"),
            new Setting(false, "dead"),
            new Setting(true, "large"),
            new Setting(false, "large")));
  }

  /** The later settings run while the first one's lookups time out. The client has no exemption. */
  private void stall(List<Setting> settings) throws Exception {
    boolean forwards = settings.get(0).forwards;
    String zone = settings.get(0).zone;
    Set<Name> ignored = ConcurrentHashMap.newKeySet();
    int port = Daemon.freePort();
    Path hints = Files.writeString(dir.resolve("hints"), ". 9 NS ns.\nns. 9 A 127.0.0.1\n");
    List<Object> source =
        forwards
            ? List.of("--upstream", "127.0.0.1:" + port)
            : List.of("--root-hints", hints, "--authority-port", port);
    try (DatagramSocket udp = new DatagramSocket(port, LOOPBACK);
        ServerSocket tcp = new ServerSocket(port, STALLED, LOOPBACK);
        DatagramSocket client = new DatagramSocket(0, LOOPBACK);
        Service gateway =
            Service.start(
                dir,
                Service.RESOLVER,
                source,
                "--rate-exempt",
                "127.0.0.99/32",
                "--rate-limit",
                0)) {
      Future<Void> overUdp = Mocks.inBackground(() -> serve(udp, ignored));
      Future<Void> overTcp = Mocks.inBackground(() -> serve(tcp));
      Transport healthy = Transports.udpFirst(gateway.address(), Duration.ofSeconds(60));
      assertAnswered(healthy, "first");
      client.connect(gateway.address());
      for (int i = 0; i < STALLED; i++) {
        String question = "n" + i + "." + zone + " A";
        byte[] query = Dns.query(question, ProofOption.forQuery(ProofRequest.witness())).toWire();
        client.send(new DatagramPacket(query, query.length));
        // Few enough that a busy machine is done before the first stalled lookup times out.
        if (i % BURST == BURST - 1) {
          assertAnswered(healthy, "h" + i);
        }
      }
      assertThat(ignored).as("%s", settings.get(0)).isNotEmpty();
      if (zone.equals("dead")) {
        assertThat(gateway.metric("csprop_dns_pending_queries"))
            .as("no stalled lookup had to end first")
            .isGreaterThanOrEqualTo(STALLED);
      }
      if (settings.size() > 1) {
        stall(settings.subList(1, settings.size()));
      }
      Mocks.await(() -> pending(gateway) == 0);
      assertThat(List.of(overUdp, overTcp)).noneMatch(Future::isDone);
      assertThat(gateway.process().log()).doesNotContain("OutOfMemory");
    }
  }

  private static void assertAnswered(Transport gateway, String name) throws IOException {
    byte[] reply = gateway.exchange(Dns.query(name + " A").toWire());
    assertThat(Mocks.records(Dns.parse(reply))).containsExactly(name + ". A 192.0.2.1");
  }

  private static double pending(Service gateway) {
    try {
      Thread.sleep(100);
      return gateway.metric("csprop_dns_pending_queries");
    } catch (IOException | InterruptedException e) {
      throw new AssertionError("the gateway has gone", e);
    }
  }

  /** Notes the names for which it leaves a query unanswered. */
  private static Void serve(DatagramSocket socket, Set<Name> ignored) throws IOException {
    while (true) {
      DatagramPacket packet = new DatagramPacket(new byte[512], 512);
      socket.receive(packet);
      Message reply = emptyReply(Arrays.copyOf(packet.getData(), packet.getLength()));
      Name name = reply.getQuestion().getName();
      int type = reply.getQuestion().getType();
      if (type == Type.DNSKEY || (name.labels() == 3 && name.subdomain(Dns.name("dead")))) {
        ignored.add(name);
        continue;
      }
      if (name.labels() == 3) {
        reply.getHeader().setFlag(Flags.TC);
      } else if (type == Type.A) {
        reply.addRecord(Dns.record(name + " A 192.0.2.1"), Section.ANSWER);
      }
      packet.setData(reply.toWire());
      socket.send(packet);
    }
  }

  /** Sends 4,000 records, signed by a key that the gateway will wait for. */
  private static Void serve(ServerSocket listener) throws IOException {
    while (true) {
      Socket socket = listener.accept();
      try (socket) {
        DataInputStream in = new DataInputStream(socket.getInputStream());
        Message reply = emptyReply(in.readNBytes(in.readUnsignedShort()));
        Name name = reply.getQuestion().getName();
        for (int i = 0; i < 4000; i++) {
          byte[] address = ByteBuffer.allocate(4).putInt(i).array();
          reply.addRecord(Record.newRecord(name, Type.A, DClass.IN, 300, address), Section.ANSWER);
        }
        String rrsig = " RRSIG A 8 2 300 20500101000000 20200101000000 1 ";
        reply.addRecord(Dns.record(name + rrsig + name + " AAAA"), Section.ANSWER);
        byte[] wire = reply.toWire();
        DataOutputStream out = new DataOutputStream(socket.getOutputStream());
        out.writeShort(wire.length);
        out.write(wire);
      } catch (IOException expected) {
        // The gateway has ended this lookup.
      }
    }
  }

  private static Message emptyReply(byte[] query) {
    Message reply = Dns.parse(query);
    reply.getHeader().setFlag(Flags.QR);
    reply.getHeader().setFlag(Flags.AA);
    return reply;
  }
}
