package org.csprop.dnssec.wire;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.xbill.DNS.EDNSOption;
import org.xbill.DNS.ExtendedErrorCodeOption;
import org.xbill.DNS.ExtendedFlags;
import org.xbill.DNS.Flags;
import org.xbill.DNS.Header;
import org.xbill.DNS.Message;
import org.xbill.DNS.OPTRecord;
import org.xbill.DNS.Opcode;
import org.xbill.DNS.Rcode;
import org.xbill.DNS.Record;
import org.xbill.DNS.Section;
import org.xbill.DNS.Type;

/** A client's query at a server, and the rules for replying to it. */
public final class Query {
  private static final int PLAIN_UDP = 512;

  private final Message message;
  private final boolean overTcp;
  private final ReuseTerms reuse = new ReuseTerms();

  private Query(Message message, boolean overTcp) {
    this.message = message;
    this.overTcp = overTcp;
  }

  /** Bytes that no responder gets to see. It is not API. */
  public static final class Refused extends Exception {
    private static final long serialVersionUID = 1L;
    private final byte @Nullable [] reply;

    private Refused(byte @Nullable [] reply) {
      super(null, null, false, false);
      this.reply = reply;
    }

    /** Returns the error for the client, or nothing if the bytes are not a query at all. */
    public Optional<byte[]> reply() {
      return Optional.ofNullable(reply);
    }
  }

  /** Returns the reply to a client's bytes, or nothing if they are not a query at all. */
  public static Optional<byte[]> serve(byte[] wire, boolean overTcp, Responder responder) {
    try {
      return Optional.of(responder.respond(read(wire, overTcp)));
    } catch (Refused e) {
      return e.reply();
    }
  }

  /** Reads a client's bytes. */
  public static Query read(byte[] wire, boolean overTcp) throws Refused {
    if (wire.length < Header.LENGTH || (wire[2] & 0x80) != 0) {
      throw new Refused(null);
    }
    Query query;
    try {
      query = new Query(MessageReader.read(wire), overTcp);
    } catch (IOException e) {
      // Only the header can be echoed: its id, opcode and RD bit, with QR set.
      byte[] reply = Arrays.copyOf(wire, Header.LENGTH);
      Arrays.fill(reply, 4, Header.LENGTH, (byte) 0);
      reply[2] = (byte) (0x80 | (wire[2] & 0x79));
      reply[3] = Rcode.FORMERR;
      throw new Refused(reply);
    }
    int fault = query.fault();
    if (fault != Rcode.NOERROR) {
      throw new Refused(query.render(query.newReply(fault, List.of())));
    }
    return query;
  }

  /** Drops every record but the question and EDNS. Read, they can take 100 times their bytes. */
  public void dropOtherRecords() {
    OPTRecord opt = message.getOPT();
    for (int section = Section.ANSWER; section <= Section.ADDITIONAL; section++) {
      message.removeAllRecords(section);
    }
    if (opt != null) {
      message.addRecord(opt, Section.ADDITIONAL);
    }
  }

  /** Returns the message, which has exactly one question. */
  public Message message() {
    return message;
  }

  /** Tells whether the query came over TCP, which shows that the client's address is real. */
  public boolean isOverTcp() {
    return overTcp;
  }

  /** Tells whether the DO bit is set. */
  public boolean wantsDnssec() {
    OPTRecord opt = message.getOPT();
    return opt != null && (opt.getFlags() & ExtendedFlags.DO) != 0;
  }

  /** Tells whether the CD bit is set. */
  public boolean disablesChecking() {
    return message.getHeader().getFlag(Flags.CD);
  }

  /**
   * Lets the server give the reply again, with its TTLs counted down, for this long or until one of
   * them runs out. The reply may depend only on the question, the header's flags, the transport,
   * the EDNS size and flags, and the proof, flags and CHAIN options.
   */
  public void allowReuse(long seconds) {
    reuse.seconds = seconds;
  }

  public long reusableSeconds() {
    return reuse.seconds;
  }

  /** Returns all that the server is told about the reply. It is not API. */
  public ReuseTerms reuse() {
    return reuse;
  }

  /** Starts a reply with the question, RA, and the options if the client speaks EDNS. */
  public Message newReply(int rcode, List<EDNSOption> options) {
    Header asked = message.getHeader();
    Message reply = new Message(asked.getID());
    Header header = reply.getHeader();
    header.setOpcode(asked.getOpcode());
    header.setFlag(Flags.QR);
    header.setFlag(Flags.RA);
    header.setRcode(rcode & 0xf);
    for (int flag : new int[] {Flags.RD, Flags.CD}) {
      if (asked.getFlag(flag)) {
        header.setFlag(flag);
      }
    }
    if (message.getQuestion() != null) {
      reply.addRecord(message.getQuestion(), Section.QUESTION);
    }
    if (message.getOPT() != null) {
      int flags = wantsDnssec() ? ExtendedFlags.DO : 0;
      reply.addRecord(
          new OPTRecord(Messages.MAX_UDP, rcode >>> 4, 0, flags, options), Section.ADDITIONAL);
    }
    return reply;
  }

  /** Returns the most bytes that the client can take. */
  public int maxReplySize() {
    OPTRecord opt = message.getOPT();
    int udp = opt == null ? PLAIN_UDP : Math.max(PLAIN_UDP, opt.getPayloadSize());
    return overTcp ? Message.MAXLENGTH : Math.min(udp, Messages.MAX_UDP);
  }

  /** Returns a reply's bytes, or an empty reply with TC set if the client cannot take them. */
  public byte[] render(Message reply) {
    byte[] wire = reply.toWire();
    return wire.length <= maxReplySize() ? wire : truncate(reply.getRcode());
  }

  /** Returns an empty reply with TC set, which sends the client to TCP. */
  public byte[] truncate(int rcode) {
    Message truncated = newReply(rcode, List.of());
    truncated.getHeader().setFlag(Flags.TC);
    return truncated.toWire();
  }

  /** Returns an empty reply with an Extended DNS Error. */
  public byte[] fail(int rcode, int extendedError, String text) {
    return render(newReply(rcode, List.of(new ExtendedErrorCodeOption(extendedError, text))));
  }

  private int fault() {
    if (message.getHeader().getOpcode() != Opcode.QUERY) {
      return Rcode.NOTIMP;
    }
    int opts = 0;
    for (Record record : message.getSection(Section.ADDITIONAL)) {
      opts += record.getType() == Type.OPT ? 1 : 0;
    }
    if (message.getHeader().getCount(Section.QUESTION) != 1 || opts > 1) {
      return Rcode.FORMERR;
    }
    if (message.getOPT() != null && message.getOPT().getVersion() != 0) {
      return Rcode.BADVERS;
    }
    int type = message.getQuestion().getType();
    if (type == TypeBitmap.NXNAME) {
      return Rcode.FORMERR;
    }
    return Type.isRR(type) || type == Type.ANY ? Rcode.NOERROR : Rcode.NOTIMP;
  }
}
