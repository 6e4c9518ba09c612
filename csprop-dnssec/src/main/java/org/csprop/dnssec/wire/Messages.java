package org.csprop.dnssec.wire;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import org.csprop.ops.Printable;
import org.jspecify.annotations.Nullable;
import org.xbill.DNS.DClass;
import org.xbill.DNS.DNSOutput;
import org.xbill.DNS.EDNSOption;
import org.xbill.DNS.Flags;
import org.xbill.DNS.Header;
import org.xbill.DNS.Message;
import org.xbill.DNS.OPTRecord;
import org.xbill.DNS.Opcode;
import org.xbill.DNS.Rcode;
import org.xbill.DNS.Record;
import org.xbill.DNS.Section;
import org.xbill.DNS.Type;

/** Asks one question, as device and gateway both do. */
public final class Messages {
  /** The largest datagram that avoids fragmentation on nearly every path. */
  public static final int MAX_UDP = 1232;

  /** An option's code and length come before its data. */
  public static final int OPTION_HEADER = 4;

  private static final int USUAL_QUERY_BYTES = 128;

  /** RD and CD; one question, and one additional record. */
  private static final byte[] FLAGS_AND_COUNTS = {0x01, 0x10, 0, 1, 0, 0, 0, 0, 0, 1};

  /** An EDNS record with DO, up to its length. */
  private static final byte[] OPT_FIELDS = {
    0, 0, Type.OPT, MAX_UDP >> 8, (byte) MAX_UDP, 0, 0, (byte) 0x80, 0, 0, 0
  };

  private Messages() {}

  /**
   * Sends a query with RD, DO and CD set, and returns the reply.
   *
   * @throws IOException if no well-formed, whole reply to this question arrives
   */
  public static Message ask(Transport server, Record question, List<EDNSOption> options)
      throws IOException {
    return replyTo(question, server.exchange(query(question, options)));
  }

  /** Returns a query with RD, DO and CD set, and a random id. */
  public static byte[] query(Record question, List<EDNSOption> options) {
    DNSOutput out = new DNSOutput(USUAL_QUERY_BYTES);
    out.writeU16(QueryIds.next());
    out.writeByteArray(FLAGS_AND_COUNTS);
    question.getName().toWire(out, null);
    out.writeU16(question.getType());
    out.writeU16(question.getDClass());
    out.writeByteArray(OPT_FIELDS);
    int start = out.current();
    for (EDNSOption option : options) {
      out.writeByteArray(option.toWire());
    }
    out.writeU16At(out.current() - start, start - Short.BYTES);
    return out.toByteArray();
  }

  /**
   * Sends a query with one question, and returns the reply.
   *
   * @throws IOException if no well-formed, whole reply to this question arrives
   */
  public static Message exchange(Transport server, Message query) throws IOException {
    return replyTo(query.getQuestion(), server.exchange(query.toWire()));
  }

  /**
   * Reads a reply.
   *
   * @throws IOException unless it is a well-formed, whole reply to this question
   */
  public static Message replyTo(Record question, byte[] wire) throws IOException {
    if (wire.length >= Header.LENGTH && isTruncated(wire)) {
      throw new IOException("the reply is truncated, even over TCP");
    }
    Message reply = MessageReader.read(wire);
    Header header = reply.getHeader();
    if (!header.getFlag(Flags.QR) || header.getOpcode() != Opcode.QUERY) {
      throw new IOException("the server sent something that is not a reply");
    }
    // A refusal may leave the question out.
    Record echoed = reply.getQuestion();
    if (echoed == null ? isAnswer(reply.getRcode()) : !echoed.sameRRset(question)) {
      throw new IOException("the reply is for another question than " + describe(question));
    }
    return reply;
  }

  /** Tells whether an rcode speaks about the name, and not about a server's failure. */
  public static boolean isAnswer(int rcode) {
    return rcode == Rcode.NOERROR || rcode == Rcode.NXDOMAIN || rcode == Rcode.YXDOMAIN;
  }

  /** Returns the text of a reply's Extended DNS Error (RFC 8914), made printable. */
  public static Optional<String> errorText(Message reply) {
    ByteBuffer data = option(reply, EDNSOption.Code.EDNS_EXTENDED_ERROR);
    if (data == null || data.remaining() <= Short.BYTES) {
      return Optional.empty();
    }
    data.position(data.position() + Short.BYTES);
    return Optional.of(Printable.of(new String(rest(data), StandardCharsets.UTF_8)));
  }

  /** Tells whether a reply only points to other servers, as one that does not recurse sends. */
  public static boolean isReferral(Message reply) {
    List<Record> authority = reply.getSection(Section.AUTHORITY);
    return reply.getRcode() == Rcode.NOERROR
        && !reply.getHeader().getFlag(Flags.AA)
        && !reply.getHeader().getFlag(Flags.RA)
        && reply.getSection(Section.ANSWER).isEmpty()
        && authority.stream().anyMatch(record -> record.getType() == Type.NS)
        && authority.stream().noneMatch(record -> record.getType() == Type.SOA);
  }

  public static boolean hasSameId(byte[] query, byte[] reply) {
    return reply.length >= Header.LENGTH && query[0] == reply[0] && query[1] == reply[1];
  }

  /** Returns the low bits of the rcode, which the header has. */
  public static int rcode(byte[] message) {
    return message[3] & 0xf;
  }

  public static boolean isTruncated(byte[] message) {
    return (message[2] & 0x02) != 0;
  }

  /** Returns the data of the first option with this code, as a view of an array. */
  static @Nullable ByteBuffer option(Message message, int code) {
    OPTRecord opt = message.getOPT();
    if (opt instanceof ReceivedOpt) {
      return ((ReceivedOpt) opt).data(code);
    }
    List<EDNSOption> found = opt == null ? List.of() : opt.getOptions(code);
    return found.isEmpty() ? null : ByteBuffer.wrap(found.get(0).toWire()).position(OPTION_HEADER);
  }

  public static int unsignedShort(byte[] wire, int offset) {
    return (wire[offset] & 0xff) << 8 | (wire[offset + 1] & 0xff);
  }

  public static byte[] rest(ByteBuffer buffer) {
    byte[] bytes = new byte[buffer.remaining()];
    buffer.get(bytes);
    return bytes;
  }

  private static String describe(Record question) {
    String dclass = DClass.string(question.getDClass());
    return question.getName() + " " + dclass + " " + Type.string(question.getType());
  }
}
