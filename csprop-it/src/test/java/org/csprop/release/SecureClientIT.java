package org.csprop.release;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.DataInputStream;
import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.security.KeyStore;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import org.csprop.rsa.Hash;
import org.csprop.testkit.Daemon;
import org.csprop.testkit.Driver;
import org.csprop.testkit.Listener;
import org.csprop.testkit.Native;
import org.csprop.testkit.Run;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.xbill.DNS.ARecord;
import org.xbill.DNS.Message;
import org.xbill.DNS.Name;
import org.xbill.DNS.Section;

/** The Arduino library's SecureClient on the host, under sanitizers, with JSSE as its origin. */
@Timeout(300)
class SecureClientIT {
  private static final String WWW = "www.example.com";
  private static final String CONNECTED = "connected";
  private static final int TOO_LARGE = 6;
  private static final int IO = 31;
  private static final int DAY = 86_400;

  @TempDir static Path work;
  @AutoClose private static final Servers SERVERS = new Servers();
  private static int dnsGateway;
  private static int tlsGateway;
  private static SSLContext identity;

  @AutoClose private Driver board;
  @AutoClose private Listener relay;
  @AutoClose private Listener origin;
  private volatile Relaying relaying = Relaying.HONEST;
  private volatile int recordSize = 1000;
  private volatile Ending ending = Ending.ANNOUNCED;
  private boolean writesOn;
  private int now = (int) Instant.now().getEpochSecond() + 600;

  private enum Relaying {
    HONEST,
    FORGING,
    SILENT
  }

  private enum Ending {
    ANNOUNCED,
    CUT,
    RENEGOTIATING
  }

  private record Attempt(String message, int gatewayDials, int originDials, int seeds) {}

  @BeforeAll
  static void startServers() throws Exception {
    String resolver = "csprop-dnssec/target/csprop-resolver.jar";
    int zones = serve(resolver, "testbed --ecdsa --anchor-out anchor.ds");
    dnsGateway = serve(resolver, "serve --upstream 127.0.0.1:" + zones);
    tlsGateway = serve("csprop-tls/target/csprop-tls.jar", "gateway");
    String issue = "req -x509 -noenc -subj /CN=%s -keyout %1$s.key -out %1$s.pem -newkey ";
    for (String line :
        List.of(
            issue.formatted("ca") + "rsa",
            issue.formatted("other") + "rsa",
            issue.formatted("leaf")
                + "ec -pkeyopt group:P-256 -CA ca.pem -CAkey ca.key -addext"
                + " subjectAltName=DNS:www.example.com,DNS:printer.home.arpa",
            "pkcs12 -export -in leaf.pem -inkey leaf.key -out leaf.p12 -passout pass:test")) {
      Run.program(work, "openssl", (Object) line.split(" ")).ok();
    }
    char[] password = "test".toCharArray();
    KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
    keys.init(KeyStore.getInstance(work.resolve("leaf.p12").toFile(), password), password);
    identity = SSLContext.getInstance("TLS");
    identity.init(keys.getKeyManagers(), null, null);
  }

  @BeforeEach
  void startBoard() throws Exception {
    board = new Driver(Native.build("host/network_driver").toString());
    relay = new Listener(this::relay);
    origin = new Listener(this::echo);
    assertThat(start(true, relay.port(), tlsGateway, "ca.pem")).isEqualTo("ok");
  }

  @Test
  void bytesGoBothWaysAndTheKeysAreWipedAfterwards() {
    for (int size : new int[] {1, 511, 512, 513, 20_000}) {
      recordSize = Math.min(size, 7000);
      assertThat(connect(WWW).message).isEqualTo(CONNECTED);
      assertThat(exchange(size)).containsExactly(size + 4, size, 0, 0);
    }
  }

  /** The origin ignores the length that the client asks for, as many do. */
  @Test
  void aRecordTooLongForTheMemoryEndsTheConnection() {
    recordSize = 12_000;
    connect(WWW);
    assertThat(exchange(12_000)).containsExactly(12_004, 0, TOO_LARGE, 0);
  }

  @Test
  void anEndThatTheOriginHasNotAnnouncedIsAnError() {
    ending = Ending.CUT;
    connect(WWW);
    assertThat(exchange(100)).containsExactly(104, 100, IO, 0);
  }

  @Test
  void aReplyOutlastsAWriteThatFails() {
    writesOn = true;
    connect(WWW);
    assertThat(exchange(100).get(1)).isEqualTo(100);
  }

  /** JSSE hangs up once it is refused. */
  @Test
  void noHookLetsAnOriginRenegotiate() {
    board.call("client-set", "clear-flags");
    ending = Ending.RENEGOTIATING;
    connect(WWW);
    assertThat(exchange(100).get(1)).isEqualTo(100);
  }

  @Test
  void aNameMayHaveCapitalsAndAFinalDot() {
    assertThat(connect("WWW.Example.com.").message).isEqualTo(CONNECTED);
  }

  @Test
  void fourAddressesAtMostAreDialledAndOnlyWholeOnes() throws Exception {
    relaying = Relaying.FORGING;
    assertThat(attempt(Daemon.freePort(), "many.home.arpa", "").originDials).isEqualTo(4);
    assertThat(connect("short.home.arpa").message).isEqualTo("the name has no IPv4 address");
  }

  @Test
  void theSettingsReachBothTheLookupAndTheHandshake() throws Exception {
    board.call("client-set", "floor", now + 2 * DAY);
    assertThat(connect(WWW).message).contains("clock is below its floor");
    assertThat(attempt(origin.port(), WWW, "by-address").message).contains("clock is wrong");

    start(true, relay.port(), Daemon.freePort(), "ca.pem");
    assertThat(connect(WWW).message).isEqualTo(CONNECTED);
    board.call("client-set", "require-proofs");
    assertThat(connect(WWW).message).contains("lacks a proof");

    start(true, relay.port(), tlsGateway, "ca.pem");
    assertThat(connect(WWW).message).isEqualTo(CONNECTED);
    board.call("client-set", "no-anchors");
    assertThat(connect(WWW).message).startsWith("bogus: no chain");
    board.call("client-set", "only-rsa");
    assertThat(attempt(origin.port(), WWW, "by-address").message).contains("handshake failed");
  }

  @Test
  void anotherClientsProfileKeepsItsSettings() throws Exception {
    byte[] entropy = Hash.SHA512.digest(new byte[0]);
    board.call("start", Daemon.freePort(), 60_000, entropy, "require-proofs", 0);
    start(true, relay.port(), tlsGateway, "ca.pem");
    assertThat(connect(WWW).message).isEqualTo(CONNECTED);
    List<byte[]> other =
        board.call("tls", origin.port(), WWW, now, BoardInputs.root(work.resolve("ca.pem")));
    assertThat(BoardInputs.numbers(other.subList(1, 2))).as("not trusted").containsExactly(62);
  }

  @Test
  void anAddressServesForItsTtlAndForItsOwnNameAlone() {
    assertThat(connect(WWW)).isEqualTo(new Attempt(CONNECTED, 2, 1, 0));
    assertThat(connect(WWW)).isEqualTo(new Attempt(CONNECTED, 1, 1, 0));
    now += 3700;
    assertThat(connect(WWW).gatewayDials).isEqualTo(2);
    assertThat(connect("none.example.com"))
        .isEqualTo(new Attempt("the name has no IPv4 address", 1, 0, 0));
  }

  @Test
  void aForgedAddressIsNeverDialledNorIsAnOlderOneInItsPlace() {
    connect(WWW);
    now += 3700;
    relaying = Relaying.FORGING;
    assertThat(connect(WWW))
        .isEqualTo(new Attempt("bogus: a signature is missing or does not hold", 1, 0, 0));
  }

  @Test
  void withNoReplyTheLastAddressServesForADayMore() {
    connect(WWW);
    relaying = Relaying.SILENT;
    now += DAY;
    assertThat(connect(WWW).message).isEqualTo(CONNECTED);
    now += 3700;
    assertThat(connect(WWW).message).contains("no whole reply");
  }

  @Test
  void anUnsignedNameIsDialledUnlessDnssecIsRequired() {
    relaying = Relaying.FORGING;
    assertThat(connect("printer.home.arpa").message).isEqualTo(CONNECTED);
    board.call("client-set", "require-dnssec");
    assertThat(connect("printer.home.arpa"))
        .isEqualTo(new Attempt("the name is not signed with DNSSEC, which is required", 1, 0, 0));
  }

  @Test
  void theCertificateMustBeForTheNameAndFromTheRootAndInDate() throws Exception {
    assertThat(connect("alias.example.com").message).contains("for another name");
    assertThat(connect("alias.example.com").gatewayDials).as("it looks up again").isEqualTo(2);
    assertThat(attempt(origin.port(), "bank.example", "by-address").message)
        .contains("another name");
    assertThat(attempt(origin.port(), WWW, "by-address"))
        .isEqualTo(new Attempt(CONNECTED, 1, 1, 0));
    now += 99 * DAY;
    assertThat(attempt(origin.port(), WWW, "by-address").message).contains("out of date");
    now -= 99 * DAY;
    start(true, relay.port(), tlsGateway, "other.pem");
    assertThat(connect(WWW).message).contains("trusted root");
  }

  @Test
  void anAddressWithNoNameIsRefusedBeforeAnythingIsSent() {
    assertThat(attempt(origin.port(), "", "by-address"))
        .isEqualTo(
            new Attempt("connect by name, which the certificate is checked against", 0, 0, 0));
  }

  @Test
  void aGatewayThatIsOffIsLeftAloneForAMinute() throws Exception {
    start(true, Daemon.freePort(), tlsGateway, "ca.pem");
    assertThat(connect(WWW).gatewayDials).isOne();
    assertThat(connect(WWW)).isEqualTo(new Attempt("error: no whole reply came in time", 0, 0, 0));
    board.call("client-set", "skip-millis", 60_000);
    assertThat(connect(WWW).gatewayDials).isOne();
  }

  @Test
  void aPauseThatEndsDuringAHandshakeCostsItNoDialling() throws Exception {
    start(true, relay.port(), Daemon.freePort(), "ca.pem");
    board.call("client-set", "slow-origin");
    assertThat(attempt(origin.port(), WWW, "by-address"))
        .isEqualTo(new Attempt(CONNECTED, 1, 1, 0));
  }

  @Test
  void anOriginThatIsAbsentOrSilentIsNamed() throws Exception {
    assertThat(attempt(Daemon.freePort(), WWW, "").message)
        .contains("does not take the connection");
    board.call("client-set", "time-limit", 200);
    try (Listener silent = new Listener(socket -> socket.getInputStream().readAllBytes())) {
      assertThat(attempt(silent.port(), WWW, "").message).contains("in time");
    }
  }

  @Test
  void itSeedsHourlyAndNeverConnectsWithoutEntropy() throws Exception {
    board.call("client-set", "skip-millis", 3_600_000);
    assertThat(List.of(connect(WWW).seeds, connect(WWW).seeds)).containsExactly(1, 0);
    assertThat(start(false, relay.port(), tlsGateway, "ca.pem")).contains("entropy");
    assertThat(connect(WWW))
        .isEqualTo(new Attempt("entropy is absent, constant or repeating", 0, 0, 0));
    board.call("client-set", "entropy", 1);
    assertThat(connect(WWW).message).isEqualTo(CONNECTED);
  }

  private String start(boolean hasEntropy, int dns, int tls, String root) throws Exception {
    byte[] anchor = BoardInputs.anchor(work.resolve("anchor.ds"));
    return board.status(
        "client-start", hasEntropy ? 1 : 0, dns, tls, anchor, BoardInputs.root(work.resolve(root)));
  }

  private Attempt connect(String name) {
    return attempt(origin.port(), name, "");
  }

  private Attempt attempt(int port, String name, String way) {
    List<byte[]> fields = board.call("client-connect", now, port, name, way);
    String message = Driver.text(fields.get(0));
    List<Integer> numbers = BoardInputs.numbers(fields.subList(1, fields.size()));
    assertThat(numbers.subList(0, 2)).containsOnly(message.equals(CONNECTED) ? 1 : 0);
    assertThat(numbers.get(5)).as("the gateway's socket is open").isZero();
    return new Attempt(message, numbers.get(2), numbers.get(3), numbers.get(4));
  }

  /** Returns the bytes written and read, BearSSL's error, and what is left in the memory. */
  private List<Integer> exchange(int size) {
    byte[] bytes = new byte[size];
    new Random(size).nextBytes(bytes);
    byte[] sent = ByteBuffer.allocate(4 + size).putInt(size).put(bytes).array();
    List<byte[]> fields = board.call("client-exchange", sent, writesOn ? 1 : 0);
    List<Integer> numbers = BoardInputs.numbers(fields.subList(1, 5));
    assertThat(BoardInputs.numbers(fields.subList(5, 6)))
        .as("only a failed write gives the socket up")
        .containsExactly(writesOn ? 0 : 1);
    assertThat(fields.get(0)).isEqualTo(Hash.SHA256.digest(Arrays.copyOf(bytes, numbers.get(1))));
    return numbers;
  }

  private void echo(Socket plain) throws IOException {
    try (SSLSocket tls = (SSLSocket) identity.getSocketFactory().createSocket(plain, null, true)) {
      DataInputStream in = new DataInputStream(tls.getInputStream());
      byte[] bytes = in.readNBytes(in.readInt());
      for (int at = 0; at < bytes.length; at += recordSize) {
        tls.getOutputStream().write(bytes, at, Math.min(recordSize, bytes.length - at));
      }
      if (ending == Ending.CUT) {
        plain.close();
      } else if (ending == Ending.RENEGOTIATING) {
        tls.startHandshake();
        in.readAllBytes();
      }
    }
  }

  private void relay(Socket device) throws IOException {
    try (Socket honest = new Socket("127.0.0.1", dnsGateway)) {
      byte[] query = read(device);
      if (relaying == Relaying.SILENT) {
        return;
      }
      honest.getOutputStream().write(Driver.encode((Object) query));
      byte[] reply = read(honest);
      if (relaying == Relaying.FORGING) {
        reply = withAnotherAddress(new Message(reply));
      }
      device.getOutputStream().write(Driver.encode((Object) reply));
    }
  }

  private static byte[] withAnotherAddress(Message reply) {
    reply.getHeader().setRcode(0);
    Name name = reply.getQuestion().getName();
    for (byte last = 1; last <= (name.getLabelString(0).equals("many") ? 6 : 1); last++) {
      reply.addRecord(new ARecord(name, 1, 300, new byte[] {10, 0, 0, last}), Section.ANSWER);
    }
    if (name.toString().endsWith(".home.arpa.")) {
      reply.removeAllRecords(Section.AUTHORITY);
    }
    byte[] wire = reply.toWire();
    if (name.getLabelString(0).equals("short")) {
      // The address loses its last byte.
      int end = 12 + name.length() + 4 + 12 + 4;
      wire[end - 5] = 3;
      System.arraycopy(wire, end, wire, end - 1, wire.length - end);
    }
    return wire;
  }

  private static byte[] read(Socket socket) throws IOException {
    DataInputStream in = new DataInputStream(socket.getInputStream());
    return in.readNBytes(in.readUnsignedShort());
  }

  private static int serve(String jar, String line) throws IOException, InterruptedException {
    return SERVERS.start(
        work,
        Run.java(),
        List.of("-XX:TieredStopAtLevel=1", "-jar", Release.PROJECT.resolve(jar), line.split(" ")));
  }
}
