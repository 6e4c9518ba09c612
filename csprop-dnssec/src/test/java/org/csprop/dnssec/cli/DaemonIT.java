package org.csprop.dnssec.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.csprop.dnssec.fixture.Dns;
import org.csprop.dnssec.fixture.Hierarchy;
import org.csprop.dnssec.fixture.Service;
import org.csprop.dnssec.server.DnsServer;
import org.csprop.dnssec.transport.Transports;
import org.csprop.dnssec.wire.Records;
import org.csprop.dnssec.wire.Transport;
import org.csprop.testkit.Listener;
import org.csprop.testkit.Run;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.xbill.DNS.Flags;
import org.xbill.DNS.Message;
import org.xbill.DNS.Name;
import org.xbill.DNS.Rcode;
import org.xbill.DNS.Section;
import org.xbill.DNS.Type;

/** The validator's daemon in a 32 MiB heap, set up by a config file, with real clients. */
class DaemonIT {
  private static final AtomicReference<Transport> GATEWAY = new AtomicReference<>();

  @TempDir static Path dir;
  private static Hierarchy zones;
  @AutoClose private static DnsServer gateway;
  private static Service daemon;

  @BeforeAll
  static void start() throws Exception {
    zones = Hierarchy.get();
    GATEWAY.set(zones.gateway());
    gateway =
        DnsServer.builder(
                query -> {
                  try {
                    return GATEWAY.get().exchange(query.message().toWire());
                  } catch (IOException e) {
                    return query.fail(Rcode.SERVFAIL, 0, e.getMessage());
                  }
                })
            .threads(500)
            .build();
    int port = gateway.listen(new InetSocketAddress("127.0.0.1", 0)).getPort();
    Files.writeString(
        dir.resolve("validator.conf"),
        """
        gateway = 127.0.0.1:%d
        anchors = %s
        state = anchors.state
        negative-anchor = wrongds.org
        require-proofs = true
        timeout = 120
        """
            .formatted(port, zones.anchorFile));
    daemon = Service.start(dir, Service.VALIDATOR, "--config", "validator.conf");
    daemon
        .process()
        .await(log -> Files.readString(dir.resolve("anchors.state")).contains("DNSKEY"));
  }

  @AfterEach
  void beHonest() {
    GATEWAY.set(zones.gateway());
  }

  @AfterAll
  static void sigtermEndsItCleanly() throws IOException {
    if (daemon != null) {
      daemon.process().signal("TERM");
      assertThat(daemon.process().exit()).as(daemon.process().log()).isZero();
      assertThat(daemon.process().log()).doesNotContain("Exception", "Error");
    }
  }

  @Test
  void digSeesAdErrorsCdAndNegativeAnchors() throws IOException {
    assertThat(dig("www.example.com")).contains("flags: qr rd ra ad;").doesNotContain("RRSIG");
    assertThat(dig("+dnssec", "+tcp", "gone.example.org")).contains("NXDOMAIN", " ad;", "NSEC3");
    assertThat(dig("www.unsigned.com")).contains("flags: qr rd ra;", "192.0.2.1");
    assertThat(dig("www.wrongds.org")).contains("flags: qr rd ra;", "192.0.2.1");
    assertThat(dig("+cd", "www.altered.org")).contains("flags: qr rd ra cd;", "192.0.2.66");
    assertThat(dig("www.altered.org"))
        .contains("SERVFAIL", "EDE: 6 (DNSSEC Bogus)", "www.altered.org. A")
        .doesNotContain("192.0.2.66");
  }

  @Test
  void itReportsOnItself() throws Exception {
    dig("mail.example.com");
    double hits = daemon.metric("csprop_dns_queries_total{source=\"cache\"}");
    dig("MAIL.example.com");

    assertThat(daemon.metric("csprop_dns_queries_total{source=\"cache\"}")).isEqualTo(hits + 1);
    assertThat(daemon.metric("csprop_signatures_total{proof=\"used\"}")).isPositive();
    assertThat(daemon.metric("csprop_anchor_trouble")).isZero();
    assertThat(daemon.page("/health")).startsWith("ok");
  }

  @Test
  void neitherAFailureNorASpellWithoutEdnsNorALieOutlastsItself() throws IOException {
    List<Transport> faults =
        List.of(
            zones.tampering(reply -> reply.getHeader().setRcode(Rcode.SERVFAIL)),
            zones.tampering(reply -> Dns.drop(reply, r -> r.getType() >= Type.OPT)),
            zones.tampering(reply -> reply.getHeader().setRcode(Rcode.NXDOMAIN)));
    for (Transport fault : faults) {
      String question = "n" + faults.indexOf(fault) + ".wild.example.org A";
      GATEWAY.set(fault);
      assertThat(ask(question).getRcode()).isEqualTo(Rcode.SERVFAIL);
      GATEWAY.set(zones.gateway());
      assertThat(ask(question).getHeader().getFlag(Flags.AD)).isTrue();
    }
  }

  @Test
  void aThousandIdleOrSlowConnectionsOfEachKindStarveNoOne() throws Exception {
    GATEWAY.set(stuffing(Type.NULL, 1, new byte[60_000]));
    byte[] query = Dns.query("big.unsigned.com NULL").toWire();
    ByteBuffer greedy = ByteBuffer.allocate(12 * (2 + query.length));
    while (greedy.hasRemaining()) {
      greedy.putShort((short) query.length).put(query);
    }
    byte[] unfinished = ByteBuffer.allocate(4000).putShort((short) 4096).array();
    List<Socket> sockets = new ArrayList<>();
    try {
      for (byte[] sent : List.of(new byte[0], unfinished, greedy.array())) {
        for (int i = 0; i < 1000; i++) {
          sockets.add(new Socket("127.0.0.1", daemon.address().getPort()));
          sockets.get(sockets.size() - 1).getOutputStream().write(sent);
        }
        String fresh = "n" + sockets.size() + ".wild.example.com";
        assertThat(dig("+tcp", fresh)).contains(" ad;");
        assertThat(dig("+notcp", "x" + fresh)).contains(" ad;");
      }
    } finally {
      for (Socket socket : sockets) {
        socket.close();
      }
    }
  }

  @Test
  void hundredsOfStalledNamesHoldUpNoOtherAndTakeNoThread() throws Exception {
    Semaphore stalled = new Semaphore(0);
    CompletableFuture<Void> release = new CompletableFuture<>();
    GATEWAY.set(
        query -> {
          if (Dns.parse(query).getQuestion().getName().toString().startsWith("stall")) {
            stalled.release();
            release.join();
          }
          return zones.gateway().exchange(query);
        });
    List<Future<Message>> replies = new ArrayList<>();
    try {
      for (int i = 0; i < 400; i++) {
        String question = "stall" + i + ".wild.example.com A";
        replies.add(Listener.background(() -> ask(question)));
      }
      assertThat(stalled.tryAcquire(400, 1, TimeUnit.MINUTES)).isTrue();
      assertThat(dig("healthy.wild.example.org")).contains(" ad;");
      assertThat(daemon.metric("csprop_dns_pending_queries")).isEqualTo(400);
      assertThat(daemon.metric("jvm_threads_current")).isLessThan(10);
    } finally {
      release.complete(null);
    }
    for (Future<Message> reply : replies) {
      assertThat(reply.get().getHeader().getFlag(Flags.AD)).isTrue();
    }
  }

  @Test
  void inputPastALimitIsRefusedWithoutBeingReadWhole() throws IOException {
    try (Socket socket = new Socket("127.0.0.1", daemon.address().getPort())) {
      socket.getOutputStream().write(new byte[] {-1, -1});
      assertThat(socket.getInputStream().read()).isEqualTo(-1);
    }
    for (String option : List.of("--config", "--anchors")) {
      List<String> endless = List.of("serve", "--gateway=127.0.0.1:1", option, "/dev/zero");
      Run.program(dir, Run.java(), Service.VALIDATOR, endless).isMistake("larger than the limit");
    }
  }

  @Test
  void hundredsOfTheLargestRepliesAtOnceFitInTheHeap() throws Exception {
    Name longName = Dns.name(("x".repeat(60) + ".").repeat(4));
    for (Transport hostile :
        List.of(stuffing(Type.A, 4000, new byte[4]), stuffing(Type.NS, 4000, longName.toWire()))) {
      GATEWAY.set(hostile);
      List<Future<Message>> replies = new ArrayList<>();
      for (int i = 0; i < 200; i++) {
        String question = "h" + i + hostile.hashCode() + ".unsigned.com ANY";
        replies.add(Listener.background(() -> ask(question)));
      }
      for (Future<Message> reply : replies) {
        assertThat(reply.get().getHeader().getFlag(Flags.AD)).isFalse();
      }
    }
    GATEWAY.set(zones.gateway());
    assertThat(dig("www.example.org")).contains(" ad;");
  }

  /** Answers in one unsigned zone with many records, or a large one. */
  private static Transport stuffing(int type, int count, byte[] rdata) {
    return zones.tampering(
        reply -> {
          Name name = reply.getQuestion().getName();
          if (name.labels() == 4 && name.subdomain(Dns.name("unsigned.com"))) {
            reply.getHeader().setRcode(Rcode.NOERROR);
            reply.removeAllRecords(Section.AUTHORITY);
            reply.removeAllRecords(Section.ADDITIONAL);
            for (int i = 0; i < count; i++) {
              reply.addRecord(Records.of(name, type, 300, rdata), Section.ANSWER);
            }
          }
        });
  }

  private static Message ask(String question) throws IOException {
    Transport client = Transports.udpFirst(daemon.address(), Duration.ofSeconds(60));
    return new Message(client.exchange(Dns.query(question).toWire()));
  }

  private static String dig(Object... args) throws IOException {
    int port = daemon.address().getPort();
    return Run.program(dir, "dig", "@127.0.0.1", "-p", port, "+tries=1", "+time=30", args)
        .ok()
        .out();
  }
}
