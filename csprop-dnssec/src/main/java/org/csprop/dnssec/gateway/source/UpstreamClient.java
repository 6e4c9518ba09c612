package org.csprop.dnssec.gateway.source;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.csprop.dnssec.wire.Messages;
import org.csprop.ops.Meters;
import org.jspecify.annotations.Nullable;
import org.xbill.DNS.ExtendedFlags;
import org.xbill.DNS.Header;
import org.xbill.DNS.Message;
import org.xbill.DNS.OPTRecord;
import org.xbill.DNS.Rcode;
import org.xbill.DNS.Record;
import org.xbill.DNS.Section;
import org.xbill.DNS.Type;

/**
 * Sends and counts the gateway's queries. Each starts with EDNS, whatever the server did before, so
 * a spell without it ends with the next query.
 */
public final class UpstreamClient {
  /** A record has three names at most, each of which can be a pointer to 255 bytes. */
  private static final int NAME_BYTES_PER_RECORD = 3 * 255;

  private static final int MAX_NAME_BYTES = 256 << 10;
  private static final int MIN_RECORD_BYTES = 5;

  /** Counts the queries to authorities that were not sent, since the same was in flight. */
  public final LongAdder merged;

  private final LongSupplier nanoTime;
  private final Clock clock;
  private final LongAdder sent;
  private final LongAdder failed;
  private final LongAdder degraded;
  private volatile @Nullable Long lastAnswer;

  /** Takes from a reply what is to be kept. The reply's memory is paid for only meanwhile. */
  public interface Reader<T> {
    T read(Message reply) throws IOException;
  }

  public UpstreamClient(Meters meters, LongSupplier nanoTime, Clock clock) {
    this.clock = clock;
    this.nanoTime = nanoTime;
    sent = meters.counter("dns_upstream_queries", "Queries sent to upstreams or authorities.");
    merged = meters.counter("dns_upstream_merged", "Queries saved by waiting for the same one.");
    failed =
        meters.counter("dns_upstream_failures", "Queries that got an error, or no usable reply.");
    degraded =
        meters.counter("dns_upstream_without_edns", "Queries answered with the DO bit ignored.");
  }

  /** Asks with the DO bit and these header flags, and again in plain DNS if EDNS is too much. */
  public <T> T ask(
      Attempt attempt, Record question, List<Byte> flags, QueryBudget work, Reader<T> reader)
      throws IOException {
    Optional<T> result = send(attempt, query(question, flags), true, work, reader);
    return result.isPresent()
        ? result.get()
        : send(attempt, query(question, flags), false, work, reader).orElseThrow();
  }

  /** Returns the time by which signatures are judged to have expired. */
  public Instant now() {
    return clock.instant();
  }

  /** Tells whether a reply shows no sign that the server saw the DO bit. */
  public static boolean isDegraded(Message reply) {
    OPTRecord opt = reply.getOPT();
    return (opt == null || (opt.getFlags() & ExtendedFlags.DO) == 0)
        && Stream.of(Section.ANSWER, Section.AUTHORITY)
            .flatMap(section -> reply.getSection(section).stream())
            .noneMatch(record -> record.getType() == Type.RRSIG);
  }

  /** Notes that an upstream or a root server has answered. */
  public void noteAnswer() {
    lastAnswer = nanoTime.getAsLong();
  }

  public boolean hadAnswerWithin(Duration span) {
    Long last = lastAnswer;
    return last != null && nanoTime.getAsLong() - last < span.toNanos();
  }

  /** dnsjava draws each new message's id from a SecureRandom. */
  private static Message query(Record question, List<Byte> flags) {
    Message query = new Message();
    flags.forEach(flag -> query.getHeader().setFlag(flag));
    query.addRecord(question, Section.QUESTION);
    return query;
  }

  private static byte[] withEdns(Message query, int udpSize) {
    query.removeAllRecords(Section.ADDITIONAL);
    query.addRecord(new OPTRecord(udpSize, 0, 0, ExtendedFlags.DO), Section.ADDITIONAL);
    return query.toWire();
  }

  /** Returns nothing if the server did not understand EDNS. */
  private <T> Optional<T> send(
      Attempt attempt, Message query, boolean edns, QueryBudget work, Reader<T> reader)
      throws IOException {
    work.spendQuery();
    sent.increment();
    Record question = query.getQuestion();
    byte[] wire;
    try {
      wire = attempt.run(size -> edns ? withEdns(query, size) : query.toWire(), question, work);
    } catch (IOException e) {
      failed.increment();
      throw e;
    }
    long weight = weightWhenRead(wire);
    work.hold(weight);
    try {
      Optional<Message> reply = read(question, wire, edns);
      return reply.isPresent() ? Optional.of(reader.read(reply.get())) : Optional.empty();
    } finally {
      work.release(weight);
    }
  }

  private Optional<Message> read(Record question, byte[] wire, boolean edns) throws IOException {
    Message reply;
    try {
      reply = Messages.replyTo(question, wire);
    } catch (IOException e) {
      failed.increment();
      // Some servers garble their reply to a query with EDNS.
      if (edns && wire.length >= Header.LENGTH && !Messages.isTruncated(wire)) {
        return Optional.empty();
      }
      throw e;
    }
    int rcode = reply.getRcode();
    if (!Messages.isAnswer(rcode)) {
      failed.increment();
    } else if (isDegraded(reply)) {
      degraded.increment();
    }
    boolean refusesEdns =
        rcode == Rcode.FORMERR
            || rcode == Rcode.BADVERS
            || (rcode == Rcode.NOTIMP && reply.getOPT() == null);
    return edns && refusesEdns ? Optional.empty() : Optional.of(reply);
  }

  /** Returns the most that a message can take on the heap, by its length and its header. */
  private static long weightWhenRead(byte[] wire) {
    if (wire.length < Header.LENGTH) {
      return 0;
    }
    ByteBuffer header = ByteBuffer.wrap(wire);
    int counted = header.getChar(4) + header.getChar(6) + header.getChar(8) + header.getChar(10);
    long records = Math.min(counted, wire.length / MIN_RECORD_BYTES);
    return 2L * wire.length
        + records * Answer.RECORD_OVERHEAD
        + Math.min(MAX_NAME_BYTES, records * NAME_BYTES_PER_RECORD);
  }
}
