package org.csprop.dnssec.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.csprop.dnssec.fixture.Dns;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.xbill.DNS.DClass;
import org.xbill.DNS.DNSKEYRecord;
import org.xbill.DNS.Message;
import org.xbill.DNS.NSEC3Record;
import org.xbill.DNS.NSECRecord;
import org.xbill.DNS.Name;
import org.xbill.DNS.RRSIGRecord;
import org.xbill.DNS.Record;
import org.xbill.DNS.Section;
import org.xbill.DNS.Type;

class MessageReaderTest {
  private static final String ONE_ANSWER = "000080000000000100000000";
  private static final List<Record> RECORDS =
      Dns.records(
          """
          a.Example. SOA ns.example. Admin.example. 1 2 3 4 5
          a.Example. MX 1 Mail.example.
          a.Example. NS ns.example.
          a.Example. RP admin.example. txt.example.
          a.Example. PX 1 a.example. b.example.
          a.Example. SRV 1 2 3 Mail.example.
          a.Example. NAPTR 1 2 "s" "" "!a!b!" Mail.example.
          a.Example. TXT "" "text"
          b.a.Example. CNAME a.example.
          b.a.Example. NSEC c.example. A TYPE1234
          b.a.Example. RRSIG CNAME 8 3 300 20300101000000 20200101000000 1 example. AAAA
          """);

  @Test
  void aCompressedMessageReadsBackByteForByte() throws IOException {
    Message read = MessageReader.read(sample());
    assertThat(read.getSection(Section.ANSWER)).isEqualTo(RECORDS);
    assertThat(read.toWire()).isEqualTo(sample());
  }

  @Test
  void damageGivesARecordOrAnIoException() {
    for (int length = 0; length < sample().length; length++) {
      byte[] cut = Arrays.copyOf(sample(), length);
      assertThatIOException().isThrownBy(() -> MessageReader.read(cut));
    }
    Random random = new Random(5);
    int refused = 0;
    for (int i = 0; i < 20_000; i++) {
      byte[] wire = sample();
      wire[random.nextInt(wire.length)] = (byte) random.nextInt();
      try {
        assertThat(MessageReader.read(wire).toWire()).isNotEmpty();
      } catch (IOException e) {
        refused++;
      }
    }
    assertThat(refused).isBetween(1000, 19_000);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "c00c 0001 0001 00000000 0000",
        "0161c00c 0001 0001 00000000 0000",
        "c00e 0001 0001 00000000 0000",
        "4161 0001 0001 00000000 0000",
        "00 0005 0001 00000000 0001 016100",
        "00 002b 0001 00000000 0001 00",
        "00 0030 0001 00000000 0003 010003 08aa",
        "00 002e 0001 00000000 0013 0001 0800 00000000 00000000 00000000 0000 00 aa",
        "00 002e 0001 00000000 0012 0001 0800 00000000 00000000 00000000 0000 00 aa"
      })
  void loopsAndBadLengthsAreRefused(String record) {
    byte[] wire = HexFormat.of().parseHex(ONE_ANSWER + record.replace(" ", ""));
    assertThatIOException().isThrownBy(() -> MessageReader.read(wire));
  }

  @ParameterizedTest
  @ValueSource(ints = {Type.RRSIG, Type.DNSKEY})
  void anyKeyOrSignatureReadsAsItDoesInDnsjava(int type) throws IOException {
    Random random = new Random(type);
    for (int i = 0; i < 500; i++) {
      byte[] rdata = new byte[type == Type.RRSIG ? 22 + i % 7 : 4 + i % 7];
      random.nextBytes(rdata);
      if (type == Type.RRSIG) {
        System.arraycopy(new byte[] {1, 'A', 0}, 0, rdata, ReceivedRrsig.FIELDS, 3);
      }
      Record theirs = Record.newRecord(Dns.name("*.example"), type, DClass.IN, i, rdata);
      Message message = new Message(0);
      message.addRecord(theirs, Section.ANSWER);
      Record ours = MessageReader.read(message.toWire()).getSection(Section.ANSWER).get(0);

      assertThat(ours).isInstanceOf(theirs.getClass());
      assertThat(ours.toWire(Section.ANSWER)).isEqualTo(theirs.toWire(Section.ANSWER));
      if (theirs instanceof DNSKEYRecord key) {
        assertThat(((DNSKEYRecord) ours).getKey()).isEqualTo(key.getKey());
      }
    }
  }

  @Test
  void aCompressedSignerIsFollowedOnlyInsideItsRecord() throws IOException {
    String start = "000080000000000100000000" + "016100" + "002e000100000000";
    String fields = "00010801" + "00".repeat(14);
    byte[] whole = HexFormat.of().parseHex(start + "0015" + fields + "c00c" + "ff");
    RRSIGRecord read = (RRSIGRecord) MessageReader.read(whole).getSection(Section.ANSWER).get(0);

    assertThat(read.getSigner()).isEqualTo(Dns.name("a"));
    assertThat(read.getSignature()).containsExactly(-1);
    for (String length : List.of("0013", "0014")) {
      byte[] cut = HexFormat.of().parseHex(start + length + fields + "c00c" + "ff");
      assertThatIOException()
          .isThrownBy(() -> MessageReader.read(cut))
          .withMessageContaining("RRSIG ends");
    }
  }

  @Test
  void aLongChainOfPointersIsRefused() {
    ByteBuffer wire = ByteBuffer.allocate(1000);
    wire.put(HexFormat.of().parseHex("000080000000000200000000" + "00ff00000100000000"));
    wire.putShort((short) 400);
    for (int i = 0, target = 12; i <= 200; i++) {
      int position = wire.position();
      wire.putShort((short) (0xc000 | target));
      target = position;
    }
    assertThatIOException()
        .isThrownBy(() -> MessageReader.read(wire.array()))
        .withMessageContaining("too often");
  }

  @Test
  void aFullTypeBitmapStaysBytes() throws IOException {
    Message message = new Message(0);
    int[] types = IntStream.range(0, 65536).toArray();
    message.addRecord(new NSECRecord(Name.root, DClass.IN, 0, Name.root, types), Section.ANSWER);
    Record read = MessageReader.read(message.toWire()).getSection(Section.ANSWER).get(0);

    assertThat(read).isInstanceOf(OpaqueRecord.class);
    assertThat(Records.of(Name.root, Type.NSEC, 0, Records.rdata(read)))
        .isInstanceOf(OpaqueRecord.class);
  }

  @Test
  void bitmapsAndHashesAgreeWithDnsjava() throws Exception {
    Random random = new Random(9);
    for (int i = 0; i < 50; i++) {
      int[] types = random.ints(i, 1, 1200).toArray();
      byte[] salt = new byte[i % 5];
      random.nextBytes(salt);
      Name owner = Dns.name("v".repeat(32) + ".example");
      NSEC3Record theirs = new NSEC3Record(owner, DClass.IN, 0, 1, 0, i, salt, new byte[20], types);
      Nsec3 ours = Nsec3.read(theirs).orElseThrow();

      assertThat(ours.hash(Dns.name("A.example")))
          .isEqualTo(theirs.hashName(Dns.name("a.example")));
      assertThat(IntStream.range(0, 1500).filter(ours.types()::has).toArray())
          .isEqualTo(theirs.getTypes());
    }
  }

  private static byte[] sample() {
    Message message = Dns.query("a.Example ANY");
    message.getHeader().setID(7);
    RECORDS.forEach(record -> message.addRecord(record, Section.ANSWER));
    return message.toWire();
  }
}
