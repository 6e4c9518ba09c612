package org.csprop.dnssec.server;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;
import org.csprop.dnssec.wire.Messages;
import org.csprop.dnssec.wire.Records;
import org.xbill.DNS.EDNSOption;
import org.xbill.DNS.ExtendedErrorCodeOption;
import org.xbill.DNS.Header;
import org.xbill.DNS.Rcode;
import org.xbill.DNS.Type;

/** One of this server's own replies, which can answer every query with the same key. Immutable. */
final class SharedReply {
  private static final int POINTER = 0xc0;
  private static final int TYPE_BEFORE_TTL = 4;
  private static final int DATA_AFTER_TTL = 6;

  private final byte[] wire;
  private final int nameLength;
  private final char[] ttlOffsets;

  /** How many records, from the first, may have their addresses change places. */
  private final int rotating;

  /** Whether the reply ends in an EDNS record with no options. */
  private final boolean endsInBareOpt;

  /** A query with no key may have a compressed name, and shares its reply with no other. */
  private final boolean sharesName;

  SharedReply(byte[] wire, boolean hasKey, boolean rotatesAddresses) {
    sharesName = hasKey;
    this.wire = wire;
    ByteBuffer in = ByteBuffer.wrap(wire);
    int position = Header.LENGTH;
    if (in.getChar(4) == 0) {
      nameLength = 0;
    } else {
      nameLength = skipName(position) - position;
      position += nameLength + 2 * Short.BYTES;
    }
    int records = in.getChar(6) + in.getChar(8) + in.getChar(10);
    char[] offsets = new char[records];
    int found = 0;
    boolean isBareOpt = false;
    for (int i = 0; i < records; i++) {
      int ttl = skipName(position) + TYPE_BEFORE_TTL;
      boolean isOpt = in.getChar(ttl - TYPE_BEFORE_TTL) == Type.OPT;
      if (!isOpt) {
        offsets[found++] = (char) ttl;
      }
      position = ttl + DATA_AFTER_TTL + in.getChar(ttl + Integer.BYTES);
      isBareOpt = isOpt && position == ttl + DATA_AFTER_TTL;
    }
    ttlOffsets = Arrays.copyOf(offsets, found);
    rotating = rotatesAddresses ? in.getChar(6) : 0;
    endsInBareOpt = isBareOpt;
  }

  int size() {
    return wire.length + Character.BYTES * ttlOffsets.length;
  }

  /** Returns the least TTL; or for a reply with no records, like a truncated one, a second. */
  long leastTtl() {
    ByteBuffer in = ByteBuffer.wrap(wire);
    int least = ttlOffsets.length == 0 ? 1 : Integer.MAX_VALUE;
    for (char offset : ttlOffsets) {
      least = Math.min(least, in.getInt(offset));
    }
    return least;
  }

  /** Returns a copy with the query's id and letter case, and TTLs less an age below the least. */
  byte[] forQuery(byte[] query, int ageSeconds) {
    byte[] reply = Records.copy(wire);
    reply[0] = query[0];
    reply[1] = query[1];
    if (sharesName) {
      System.arraycopy(query, Header.LENGTH, reply, Header.LENGTH, nameLength);
    }
    ByteBuffer out = ByteBuffer.wrap(reply);
    for (char offset : ttlOffsets) {
      out.putInt(offset, out.getInt(offset) - ageSeconds);
    }
    for (int first = 0; first < rotating - 1; ) {
      first = rotateSet(first, reply);
    }
    return reply;
  }

  /** Returns a copy with one TTL throughout, which says that it is stale if it has the room. */
  byte[] stale(byte[] query, int ttl) {
    ByteBuffer out = ByteBuffer.wrap(forQuery(query, 0));
    for (char offset : ttlOffsets) {
      out.putInt(offset, ttl);
    }
    int option = Messages.OPTION_HEADER + Short.BYTES;
    if (!endsInBareOpt || wire.length + option > QueryKey.leastRoom(query, nameLength)) {
      return out.array();
    }
    int code =
        Messages.rcode(wire) == Rcode.NXDOMAIN
            ? ExtendedErrorCodeOption.STALE_NXDOMAIN_ANSWER
            : ExtendedErrorCodeOption.STALE_ANSWER;
    return ByteBuffer.allocate(wire.length + option)
        .put(out.array(), 0, wire.length - Short.BYTES)
        .putChar((char) option)
        .putChar((char) EDNSOption.Code.EDNS_EXTENDED_ERROR)
        .putChar((char) Short.BYTES)
        .putChar((char) code)
        .array();
  }

  /** Turns the set that starts at a record by a random step, and returns where it ends. */
  private int rotateSet(int first, byte[] reply) {
    int type = typeOf(first);
    int length = type == Type.A ? 4 : 16;
    int end = first;
    while ((type == Type.A || type == Type.AAAA)
        && end < rotating
        && typeOf(end) == type
        && Messages.unsignedShort(wire, ttlOffsets[end] + Integer.BYTES) == length) {
      end++;
    }
    int count = end - first;
    // At random and not in turn, or devices that start together would stay together.
    int step = count > 1 ? ThreadLocalRandom.current().nextInt(count) : 0;
    for (int i = 0; i < count; i++) {
      int from = ttlOffsets[first + (i + step) % count] + DATA_AFTER_TTL;
      System.arraycopy(wire, from, reply, ttlOffsets[first + i] + DATA_AFTER_TTL, length);
    }
    return Math.max(end, first + 1);
  }

  private int typeOf(int record) {
    return Messages.unsignedShort(wire, ttlOffsets[record] - TYPE_BEFORE_TTL);
  }

  private int skipName(int start) {
    int position = start;
    while (wire[position] != 0 && (wire[position] & POINTER) != POINTER) {
      position += wire[position] + 1;
    }
    return position + (wire[position] == 0 ? 1 : 2);
  }
}
