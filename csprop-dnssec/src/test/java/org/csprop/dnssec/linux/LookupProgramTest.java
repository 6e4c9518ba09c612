package org.csprop.dnssec.linux;

import static org.assertj.core.api.Assertions.assertThat;
import static org.csprop.dnssec.fixture.Edits.answering;
import static org.csprop.dnssec.fixture.Edits.editing;
import static org.csprop.dnssec.fixture.Edits.failing;
import static org.csprop.dnssec.fixture.LinuxBuild.ASAN;
import static org.csprop.dnssec.fixture.LinuxBuild.RELEASE;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.csprop.dnssec.cli.Mains;
import org.csprop.dnssec.fixture.Cases;
import org.csprop.dnssec.fixture.Dns;
import org.csprop.dnssec.fixture.Hierarchy;
import org.csprop.dnssec.fixture.LinuxBuild;
import org.csprop.dnssec.wire.ProofOption;
import org.csprop.dnssec.wire.Transport;
import org.csprop.testkit.Daemon;
import org.csprop.testkit.Driver;
import org.csprop.testkit.Listener;
import org.csprop.testkit.Run;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.xbill.DNS.GenericEDNSOption;
import org.xbill.DNS.Message;
import org.xbill.DNS.OPTRecord;
import org.xbill.DNS.Rcode;
import org.xbill.DNS.Record;
import org.xbill.DNS.Section;
import org.xbill.DNS.Type;

/** csprop-lookup, beside the Java command. Every run names its gateways, which are on loopback. */
class LookupProgramTest {
  private static final String WWW = "www.example.com";
  private static final Map<String, Integer> EXIT_CODES =
      Map.of("secure", 0, "bogus", 1, "insecure", 3, "error", 4);

  @TempDir Path dir;

  private final Hierarchy zones = Hierarchy.get();
  private final List<Listener> listeners = new ArrayList<>();

  @BeforeEach
  void configure() throws IOException {
    configure("");
  }

  private void configure(String more) throws IOException {
    Files.writeString(
        dir.resolve("conf"), "anchors = " + zones.anchorFile + "\ntimeout = 60\n" + more);
  }

  @AfterEach
  void stop() throws IOException {
    for (Listener listener : listeners) {
      listener.close();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "RELEASE, true, 1",
    "RELEASE, false, 1",
    "ASAN, false, 5",
    "MUSL, true, 5",
    "ARMHF, true, 7"
  })
  void itPrintsWhatJavaDoes(LinuxBuild build, boolean hasProofs, int stride) throws IOException {
    String gateway = hasProofs ? serve(zones.gateway()) : "@" + zones.unbound.address();
    List<String> all = Cases.all().stream().map(Cases.Case::question).toList();
    List<String> questions =
        Stream.iterate(0, i -> i < all.size(), i -> i + stride)
            .map(all::get)
            .filter(question -> !question.contains("ed448"))
            .toList();
    assertAgrees(build, gateway, questions);
  }

  @Test
  void recordsOfEveryKindAreWrittenAsJavaWritesThem() throws IOException {
    List<Record> records =
        Dns.records(
            """
            $ORIGIN unsigned.com.
            a CAA 128 issue "ca.example; \\"x\\""
            a TLSA 3 1 1 00ff
            a SSHFP 1 1 0123456789abcdef0123456789abcdef01234567
            a HINFO "a b" ""
            a URI 1 2 "https://example.com/"
            a TXT "" "\\\\ \\255"
            a PTR a\\.b\\032\\"\\;\\@\\$\\(\\200.c.
            a CDNSKEY 257 3 13 AQ==
            a CDS 1 13 2 0000000000000000000000000000000000000000000000000000000000000001
            a TYPE999 \\# 2 00ff
            """);
    Transport server = zones.gateway();
    List<String> questions = new ArrayList<>();
    for (Record record : records) {
      questions.add("a.unsigned.com " + Type.string(record.getType()));
      server = editing(server, answering(questions.get(questions.size() - 1), List.of(record)));
    }
    assertAgrees(ASAN, serve(server), questions);
  }

  @Test
  void dataThatDoesNotFitItsTypeIsWrittenInHexadecimal() throws IOException {
    Record odd = Dns.record("a.unsigned.com. TYPE999 \\# 3 c00002");
    Transport gateway = zones.tampering(answering("a.unsigned.com A", List.of(odd)));
    String at =
        serve(
            query -> {
              String wire = new String(gateway.exchange(query), StandardCharsets.ISO_8859_1);
              return wire.replace("\3\347\0\1", "\0\1\0\1").getBytes(StandardCharsets.ISO_8859_1);
            });
    assertThat(lookup(at, "a.unsigned.com").out()).endsWith("\tIN\tA\t\\# 3 C00002\n");
  }

  @Test
  void negativeAnchorsReplaceAllSpecialNamesButLoopbacks() throws IOException {
    configure("negative-anchor = expired.org, local localhost\nnegative-anchor = Lan.\n");
    Transport router = zones.gateway();
    for (String name : List.of("nas.lan", "nas.local", "localhost", "nas.plan", "x.onion")) {
      router = editing(router, answering(name + " A", Dns.records(name + ". A 10.0.0.1")));
    }
    String out = "out.lan. CNAME www.wrongds.org.\nwww.wrongds.org. A 10.0.0.1";
    String at = serve(editing(router, answering("out.lan A", Dns.records(out))));
    String questions =
        "nas.lan A,nas.local A,localhost A,nas.plan A,x.onion A,out.lan A,lan DS,gone.lan A,"
            + "www.expired.org A,tobogus.example.com A,expired.org DS";
    List<String> anchors =
        Stream.of("expired.org", "local", "lan").map("--negative-anchor="::concat).toList();
    assertAgrees(ASAN, at, List.of(questions.split(",")), anchors);
  }

  @Test
  void theReportsHaveJavasForm() throws IOException {
    String at = serve(zones.gateway());
    assertThat(lookup(at, "Mail.P256.com.", "in", "a").ok().out())
        .matches(
            "; mail.p256.com. A: secure \\(NOERROR\\)\nmail.p256.com.\t\\d+\tIN\tA\t192.0.2.25\n");
    assertThat(lookup(at, "--json", WWW).out())
        .endsWith("\"checks\":{\"witness\":6,\"paper\":0,\"full\":0},\"roundTrips\":1}\n");
    assertThat(lookup("@127.0.0.1", "-p", zones.unbound.port(), "--json", WWW).out())
        .endsWith("\"checks\":{\"witness\":0,\"paper\":0,\"full\":6},\"roundTrips\":6}\n");
    assertFails(lookup(at, "www.ed448.org"), 4, "no verifier");
    assertFails(lookup(at, "loop.example.com"), 4, "");
    assertFails(lookup(at, "--time", "2020-01-01T00:00:00Z", WWW), 1, "out of date");
  }

  @Test
  void gatewaysAreTriedInTurn() throws IOException {
    String down = "@127.0.0.1:" + Daemon.freePort();
    String failing = serve(zones.tampering(failing(WWW + " A")));
    String liar = serve(zones.tampering(answering(WWW + " A", Dns.records(WWW + ". A 10.0.0.1"))));
    assertThat(lookup(down, failing, liar, serve(zones.gateway()), WWW).ok().out())
        .contains("192.0.2.1");
    assertFails(lookup(down, WWW), 4, "no whole reply");
    assertFails(lookup(failing, down, WWW), 4, "refused or failed");
    assertFails(lookup(failing, liar, down, WWW), 1, "bogus");
  }

  @Test
  void passesOverManyLongNamesAreChargedByTheirWork() throws IOException {
    Consumer<Message> forging = answering(WWW + " A", Dns.records(WWW + ". A 10.0.0.1"));
    assertFails(releaseLookup(forging.andThen(padding(4)), WWW), 1, "bogus");
    assertFails(releaseLookup(forging.andThen(padding(480)), WWW), 4, "too much work");
  }

  @Test
  void soArePassesThatFindNoRecordOfTheZone() throws IOException {
    Record foreign = Dns.record("a.".repeat(120) + "invalid. NSEC3 1 0 0 - " + "1".repeat(32));
    Consumer<Message> denying =
        reply -> {
          if (reply.getQuestion().getType() == Type.A) {
            reply.getHeader().setRcode(Rcode.NXDOMAIN);
            List<Record> authority = new ArrayList<>(reply.getSection(Section.AUTHORITY));
            authority.removeIf(
                record ->
                    record.getRRsetType() == Type.NSEC || record.getRRsetType() == Type.NSEC3);
            authority.addAll(Collections.nCopies(950, foreign));
            Dns.set(reply, Section.AUTHORITY, authority);
          }
        };
    assertFails(releaseLookup(denying, WWW), 1, "bogus");
    assertFails(releaseLookup(denying, "b.".repeat(45) + WWW), 4, "too much work");
  }

  @Test
  void proofsThatAreSkippedAreChargedToo() throws IOException {
    Consumer<Message> repeating =
        reply -> {
          long signatures =
              Stream.of(Section.ANSWER, Section.AUTHORITY)
                  .flatMap(section -> reply.getSection(section).stream())
                  .filter(record -> record.getType() == Type.RRSIG)
                  .count();
          ByteBuffer entries = ByteBuffer.allocate(1 + 4 * 4000).put((byte) 1);
          while (entries.hasRemaining()) {
            entries.putShort((short) (signatures - 1)).putShort((short) 0);
          }
          var option = new GenericEDNSOption(ProofOption.CODE, entries.array());
          Dns.set(reply, Section.ADDITIONAL, List.of(new OPTRecord(1232, 0, 0, 0, option)));
        };
    releaseLookup(padding(100), WWW).ok();
    assertFails(releaseLookup(padding(100).andThen(repeating), WWW), 4, "too much work");
  }

  @Test
  void aVeryLargeSignedSetIsNotTooMuchWork() throws IOException {
    String[] lines =
        IntStream.range(0, 950)
            .mapToObj(i -> WWW + ". A 10.0." + i / 256 + "." + i % 256)
            .toArray(String[]::new);
    List<Record> set = zones.zoneSigner("example.com.").signed(String.join("\n", lines));
    Transport plain = editing(zones.unbound.transport(), answering(WWW + " A", set));
    assertThat(RELEASE.lookup(dir, "--config=conf", serve(plain), WWW).ok().out())
        .hasLineCount(951);
  }

  /** Adds NSEC3 records, and RRSIGs whose owner differs from theirs only after 230 bytes. */
  private static Consumer<Message> padding(int pairs) {
    String prefix = "a.".repeat(115);
    Record nsec3 = Dns.record(prefix + "x.example.com. NSEC3 1 0 0 - " + "1".repeat(32));
    Record rrsig =
        Dns.record(
            prefix + "y.example.com. RRSIG NSEC3 8 2 60 20200101000000 20200101000000 1 . AQ==");
    return reply -> {
      for (int i = 0; i < pairs && reply.getQuestion().getType() == Type.A; i++) {
        reply.addRecord(nsec3, Section.AUTHORITY);
        reply.addRecord(rrsig, Section.AUTHORITY);
      }
    };
  }

  private Run releaseLookup(Consumer<Message> edit, String name) throws IOException {
    return RELEASE.lookup(dir, "--config=conf", serve(zones.tampering(edit)), name);
  }

  @Test
  void aSilentGatewayIsGivenUp() throws IOException {
    Files.writeString(dir.resolve("conf"), "timeout = 1\n");
    listeners.add(new Listener(socket -> socket.getInputStream().readAllBytes()));
    assertFails(lookup("@127.0.0.1:" + listeners.get(0).port(), WWW), 4, "no whole reply");
  }

  @Test
  void aResolverMayTakeOneQueryOnEachConnection() throws IOException {
    lookup(serve(zones.unbound.transport(), 1), WWW).ok();
  }

  @Test
  void aResolverWithNoTcpIsAskedOverUdpWhereOnlyTheRightIdCounts() throws IOException {
    Transport plain = zones.unbound.transport();
    Transport stranger = editing(plain, reply -> reply.getHeader().setRcode(Rcode.REFUSED));
    List<Integer> ids = new CopyOnWriteArrayList<>();
    try (var socket = new DatagramSocket(Daemon.freePort(), InetAddress.getByName("127.0.0.1"))) {
      Listener.background(
          () -> {
            while (true) {
              DatagramPacket packet = new DatagramPacket(new byte[1024], 1024);
              socket.receive(packet);
              byte[] query = Arrays.copyOf(packet.getData(), packet.getLength());
              ids.add(Dns.parse(query).getHeader().getID());
              byte[] guess = stranger.exchange(query);
              guess[0] ^= 1;
              for (byte[] reply : List.of(guess, plain.exchange(query))) {
                socket.send(new DatagramPacket(reply, reply.length, packet.getSocketAddress()));
              }
            }
          });
      assertThat(lookup("@127.0.0.1:" + socket.getLocalPort(), "--json", WWW).ok().out())
          .contains("\"full\":6");
    }
    assertThat(ids).as("ids that are not counted up").anyMatch(id -> id > 255);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --json                        | give a NAME
          a.com A more                  | nothing more like 'more'
          a.com AAA                     | unknown record type 'AAA'
          a.com RRSIG                   | never signed
          http://a.com                  | not a domain name
          -p 65536 a.com                | the port must be
          a.com -p                      | -p needs a value
          --trace a.com                 | unknown option '--trace'
          --time 2020-02-30T00:00:00Z a | not a time
          @127.0.0.1:0 a.com            | an address like
          -a missing a.com              | missing: No such file
          -a . a.com                    | Is a directory
          -a /dev/zero a.com            | larger than 64 KiB
          --config missing a.com        | missing: No such file
          """)
  void aMistakeGetsOneLine(String words, String cause) {
    lookup("@" + zones.unbound.address(), words.split(" ")).isMistake(cause);
  }

  @Test
  void aResultThatCannotBeWrittenIsNoSuccess() {
    String script = "exec \"$0\" @127.0.0.1:9 --config conf localhost >/dev/full";
    Run.program(dir, "sh", "-c", script, RELEASE.directory().resolve("csprop-lookup"))
        .isMistake("No space left");
  }

  private void assertAgrees(LinuxBuild build, String at, List<String> questions, Object... options)
      throws IOException {
    Path list = Files.write(dir.resolve("questions"), questions);
    List<Object> java = List.of("lookup", at, "-a", zones.anchorFile, "--json", "-f", list);
    List<String> lines = Run.inProcess(Mains.validator(), java, options).out().lines().toList();
    assertThat(lines).hasSameSizeAs(questions);
    for (int i = 0; i < lines.size(); i++) {
      Run run = build.lookup(dir, at, "--config=conf", "--json", questions.get(i).split(" "));
      assertThat(run.err()).isEmpty();
      assertThat(LinuxBuild.comparable(run.out())).isEqualTo(LinuxBuild.comparable(lines.get(i)));
      JsonObject result = JsonParser.parseString(run.out()).getAsJsonObject();
      assertThat(run.exit()).isEqualTo(EXIT_CODES.get(result.get("status").getAsString()));
    }
  }

  private static void assertFails(Run run, int exit, String cause) {
    assertThat(run.out()).contains("SERVFAIL", cause).hasLineCount(1);
    assertThat(run.exit()).isEqualTo(exit);
  }

  private Run lookup(Object... args) {
    return ASAN.lookup(dir, "--config=conf", args);
  }

  private String serve(Transport gateway) throws IOException {
    return serve(gateway, Integer.MAX_VALUE);
  }

  /** Returns the word that names it. */
  private String serve(Transport gateway, int queriesPerConnection) throws IOException {
    Listener listener =
        new Listener(
            socket -> {
              DataInputStream in = new DataInputStream(socket.getInputStream());
              for (int i = 0; i < queriesPerConnection; i++) {
                byte[] reply = gateway.exchange(in.readNBytes(in.readUnsignedShort()));
                socket.getOutputStream().write(Driver.encode((Object) reply));
              }
            });
    listeners.add(listener);
    return "@127.0.0.1:" + listener.port();
  }
}
