package org.csprop.dnssec.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.csprop.dnssec.fixture.Devices.lookUp;
import static org.csprop.dnssec.fixture.Devices.through;
import static org.csprop.dnssec.fixture.Dns.query;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongSupplier;
import org.csprop.dnssec.device.LookupResult;
import org.csprop.dnssec.device.Status;
import org.csprop.dnssec.device.Validator;
import org.csprop.dnssec.fixture.Cases;
import org.csprop.dnssec.fixture.Devices;
import org.csprop.dnssec.fixture.Dns;
import org.csprop.dnssec.fixture.Hierarchy;
import org.csprop.dnssec.gateway.Gateway;
import org.csprop.dnssec.transport.Transports;
import org.csprop.dnssec.transport.UdpExchange;
import org.csprop.dnssec.wire.ChainOption;
import org.csprop.dnssec.wire.ProofOption;
import org.csprop.dnssec.wire.Query;
import org.csprop.dnssec.wire.Transport;
import org.csprop.ops.AllowList;
import org.csprop.ops.Deadline;
import org.csprop.rsa.Check;
import org.csprop.rsa.Checker;
import org.csprop.rsa.ProofRequest;
import org.csprop.testkit.Daemon;
import org.csprop.testkit.Listener;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.xbill.DNS.Flags;
import org.xbill.DNS.Message;
import org.xbill.DNS.Name;
import org.xbill.DNS.OPTRecord;
import org.xbill.DNS.Opcode;
import org.xbill.DNS.Rcode;
import org.xbill.DNS.Section;

/** The listener and the transports, over loopback. */
class SocketsTest {
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
  private static final Duration TIMEOUT = Duration.ofSeconds(20);
  private static final String WWW = "www.example.com A";

  private final Hierarchy zones = Hierarchy.get();
  private final Gateway gateway = Gateway.forwardingTo(List.of(zones.nsd.transport())).build();
  private final List<AutoCloseable> opened = new ArrayList<>();
  private final ExecutorService threads = Executors.newCachedThreadPool();

  @AfterEach
  void closeAll() throws Exception {
    threads.shutdownNow();
    for (AutoCloseable closeable : opened) {
      closeable.close();
    }
  }

  @Test
  void overUdpProofsComeWholeOrTheReplyIsTruncated() throws IOException {
    InetSocketAddress server = listen();
    Message fits =
        udp(server, query("com DS", ProofOption.forQuery(ProofRequest.witness())).toWire());
    assertThat(ProofOption.entries(fits)).containsKey(0);

    Message tooBig = udp(server, query(WWW, ProofOption.forQuery(ProofRequest.witness())).toWire());
    assertThat(tooBig.getHeader().getFlag(Flags.TC)).isTrue();
    assertThat(tooBig.numBytes()).isLessThan(100);
  }

  @Test
  void overUdpThereIsNoChain() throws IOException {
    Message reply = udp(listen(), query(WWW, ChainOption.of(Name.root)).toWire());
    assertThat(reply.getSection(Section.ANSWER)).isNotEmpty();
    assertThat(reply.getOPT().getOptions()).containsExactly(ChainOption.empty());
  }

  @Test
  void aClientWithoutEdnsGets512BytesAtMost() throws IOException {
    byte[] query = Message.newQuery(Dns.question("example.com DNSKEY")).toWire();
    InetSocketAddress server = listen();
    assertThat(udp(server, query).getHeader().getFlag(Flags.TC)).isTrue();
    assertThat(Transports.udpFirst(server, TIMEOUT).exchange(query)).hasSizeGreaterThan(512);
  }

  @Test
  void badQueriesGetTheirRcode() throws IOException {
    InetSocketAddress server = listen();
    Message update = query(WWW);
    update.getHeader().setOpcode(Opcode.UPDATE);
    Message future = Message.newQuery(Dns.question(WWW));
    future.addRecord(new OPTRecord(1232, 0, 1), Section.ADDITIONAL);

    assertThat(udp(server, update.toWire()).getRcode()).isEqualTo(Rcode.NOTIMP);
    assertThat(udp(server, query("example.com AXFR").toWire()).getRcode()).isEqualTo(Rcode.NOTIMP);
    assertThat(udp(server, future.toWire()).getRcode()).isEqualTo(Rcode.BADVERS);
    assertThat(udp(server, new Message().toWire()).getRcode()).isEqualTo(Rcode.FORMERR);
    assertThat(udp(server, Arrays.copyOf(query(WWW).toWire(), 20)).getRcode())
        .isEqualTo(Rcode.FORMERR);
  }

  @Test
  void aUdpPortThatIsTakenIsNamedAndOneThatWasOursIsFreed() throws IOException {
    InetSocketAddress address = new InetSocketAddress(LOOPBACK, Daemon.freePort());
    InetSocketAddress ours;
    try (DnsServer server = DnsServer.builder(gateway).build()) {
      try (DatagramSocket other = new DatagramSocket(address)) {
        assertThatThrownBy(() -> server.listen(address))
            .hasMessageContaining("cannot listen on 127.0.0.1:" + other.getLocalPort());
      }
      ours = server.listen(new InetSocketAddress(LOOPBACK, 0));
    }
    new DatagramSocket(ours).close();
  }

  @Test
  void emptyAndOversizedDatagramsLeaveTheServerServing() throws IOException {
    InetSocketAddress server = listen();
    try (DatagramSocket socket = new DatagramSocket()) {
      for (int size : new int[] {0, 1, 60_000}) {
        socket.send(new DatagramPacket(new byte[size], size, server));
      }
    }
    assertThat(udp(server, query(WWW).toWire()).getSection(Section.ANSWER)).isNotEmpty();
  }

  @Test
  void anErrorOverOneDatagramLeavesTheServerServing() throws IOException {
    AtomicBoolean fails = new AtomicBoolean();
    LongSupplier timer =
        () -> {
          if (fails.getAndSet(false)) {
            throw new OutOfMemoryError("a test's");
          }
          return System.nanoTime();
        };
    InetSocketAddress server =
        open(DnsServer.builder(gateway).nanoTime(timer).build())
            .listen(new InetSocketAddress(LOOPBACK, 0));
    byte[] wire = query(WWW).toWire();
    fails.set(true);
    try (DatagramSocket socket = new DatagramSocket()) {
      socket.send(new DatagramPacket(wire, wire.length, server));
    }
    assertThat(udp(server, wire).getSection(Section.ANSWER)).isNotEmpty();
    assertThat(fails).isFalse();
  }

  @Test
  void aReplyIsNeverAnswered() {
    Message reply = query(WWW);
    reply.getHeader().setFlag(Flags.QR);
    assertThat(Query.serve(reply.toWire(), false, gateway)).isEmpty();
  }

  @Test
  void clientsOutsideTheAllowListAreRefused() throws IOException {
    InetSocketAddress server = listen("127.0.0.2/32");
    assertThat(udp(server, query(WWW).toWire()).getRcode()).isEqualTo(Rcode.REFUSED);
    LookupResult result = lookUp(device(server).build(), WWW);
    assertThat(result.rcode()).isEqualTo(Rcode.REFUSED);
    assertThat(result.reason().orElseThrow()).contains("REFUSED", "client not allowed");
  }

  @Test
  void pipelinedQueriesAreAllAnsweredAfterTheClientStopsSending() throws IOException {
    try (Socket socket = new Socket(LOOPBACK, listen().getPort())) {
      DataOutputStream out = new DataOutputStream(socket.getOutputStream());
      for (int id = 0; id < 100; id++) {
        Message query = query(WWW);
        query.getHeader().setID(id);
        out.writeShort(query.toWire().length);
        out.write(query.toWire());
      }
      socket.shutdownOutput();
      socket.setSoTimeout(20_000);
      DataInputStream in = new DataInputStream(socket.getInputStream());
      List<Integer> ids = new ArrayList<>();
      while (ids.size() < 100) {
        ids.add(new Message(in.readNBytes(in.readUnsignedShort())).getHeader().getID());
      }
      assertThat(ids).doesNotHaveDuplicates();
      assertThat(in.read()).isEqualTo(-1);
    }
  }

  @Test
  void threadsShareOneValidator() throws Exception {
    Validator shared = device(listen()).build();
    List<Callable<String>> lookups = new ArrayList<>();
    Cases.all().forEach(c -> lookups.add(() -> Devices.verdict(lookUp(shared, c.question()))));
    List<Future<String>> verdicts = threads.invokeAll(lookups);
    for (int i = 0; i < verdicts.size(); i++) {
      assertThat(verdicts.get(i).get()).startsWith(Cases.all().get(i).truth());
    }
  }

  @Test
  void aDeviceKeepsItsConnectionAndReplacesAClosedOne() throws IOException {
    ServerSocket listener = open(new ServerSocket(0, 1, LOOPBACK));
    AtomicInteger connections = new AtomicInteger();
    threads.submit(
        () -> {
          while (true) {
            try (Socket socket = listener.accept()) {
              connections.incrementAndGet();
              DataInputStream in = new DataInputStream(socket.getInputStream());
              DataOutputStream out = new DataOutputStream(socket.getOutputStream());
              for (int i = 0; i < 3; i++) {
                byte[] reply = gateway.inMemory().exchange(in.readNBytes(in.readUnsignedShort()));
                out.writeShort(reply.length);
                out.write(reply);
              }
            }
          }
        });
    Validator device = device((InetSocketAddress) listener.getLocalSocketAddress()).build();
    for (int i = 0; i < 6; i++) {
      assertThat(lookUp(device, WWW).status()).isEqualTo(Status.SECURE);
    }
    assertThat(connections).hasValue(2);
  }

  @Test
  void aQueryWhoseConnectionIsDroppedIsSentAgainForLongerOnceTheServerHasWorked() throws Exception {
    AtomicInteger drops = new AtomicInteger(4);
    Listener balancer =
        open(
            new Listener(
                socket -> {
                  DataInputStream in = new DataInputStream(socket.getInputStream());
                  byte[] query = in.readNBytes(in.readUnsignedShort());
                  if (drops.getAndDecrement() <= 0) {
                    DataOutputStream out = new DataOutputStream(socket.getOutputStream());
                    out.writeShort(query.length);
                    out.write(query);
                  }
                }));
    Transport device = open(Transports.tcpFirst(balancer.address(), TIMEOUT));
    byte[] query = query(WWW).toWire();
    assertThat(device.exchange(query)).isEqualTo(query);
    drops.set(7);
    assertThat(device.exchange(query)).isEqualTo(query);

    drops.set(5);
    assertThatIOException()
        .isThrownBy(() -> Transports.tcpFirst(balancer.address(), TIMEOUT).exchange(query));
  }

  @Test
  void withTcpRefusedUdpServesWhatFitsAndATruncatedReplyIsExplained() throws IOException {
    DatagramSocket socket = open(new DatagramSocket(Daemon.freePort(), LOOPBACK));
    threads.submit(
        () -> {
          while (true) {
            DatagramPacket packet = new DatagramPacket(new byte[512], 512);
            socket.receive(packet);
            byte[] query = Arrays.copyOf(packet.getData(), packet.getLength());
            packet.setData(Query.serve(query, false, gateway).orElseThrow());
            socket.send(packet);
          }
        });
    InetSocketAddress server = (InetSocketAddress) socket.getLocalSocketAddress();

    LookupResult truncated = lookUp(device(server).requireProofs().build(), WWW);
    assertThat(truncated.status()).isEqualTo(Status.ERROR);
    assertThat(truncated.reason().orElseThrow()).contains("truncated", "TCP", "refused");
    Validator inFull = device(server).checker(Checker.of(Check.FULL)).build();
    assertThat(lookUp(inFull, WWW).status()).isEqualTo(Status.SECURE);
  }

  @Test
  void aSilentOrAbsentGatewayIsAnError() throws IOException {
    var silent = (InetSocketAddress) open(new ServerSocket(0, 1, LOOPBACK)).getLocalSocketAddress();
    Transport waiting = open(Transports.tcpFirst(silent, Duration.ofMillis(300)));
    assertThatIOException()
        .isThrownBy(() -> waiting.exchange(query(WWW).toWire()))
        .withMessageContaining("timed out");

    InetSocketAddress absent = new InetSocketAddress(LOOPBACK, Daemon.freePort());
    assertThat(lookUp(device(absent).build(), WWW).reason().orElseThrow())
        .contains("127.0.0.1:" + absent.getPort(), "nothing listens");
  }

  private InetSocketAddress listen(String... allowed) throws IOException {
    return open(DnsServer.builder(gateway).allowClients(AllowList.of(List.of(allowed))).build())
        .listen(new InetSocketAddress(LOOPBACK, 0));
  }

  private Validator.Builder device(InetSocketAddress server) {
    return through(open(Transports.tcpFirst(server, TIMEOUT)));
  }

  private static Message udp(InetSocketAddress server, byte[] query) throws IOException {
    return new Message(UdpExchange.run(server, query, new Deadline(TIMEOUT)));
  }

  private <T extends AutoCloseable> T open(T closeable) {
    opened.add(closeable);
    return closeable;
  }
}
