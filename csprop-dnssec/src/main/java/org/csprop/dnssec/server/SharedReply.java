package org.csprop.dnssec.server;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.csprop.dnssec.wire.Records;
import org.xbill.DNS.Header;
import org.xbill.DNS.Type;

/** One of this server's own replies, which can answer every query with the same key. Immutable. */
final class SharedReply {
  private static final int POINTER = 0xc0;

  private final byte[] wire;
  private final int nameLength;
  private final char[] ttlOffsets;

  SharedReply(byte[] wire) {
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
    for (int i = 0; i < records; i++) {
      int type = skipName(position);
      int ttl = type + 2 * Short.BYTES;
      if (in.getChar(type) != Type.OPT) {
        offsets[found++] = (char) ttl;
      }
      position = ttl + Integer.BYTES + Short.BYTES + in.getChar(ttl + Integer.BYTES);
    }
    ttlOffsets = Arrays.copyOf(offsets, found);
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
    System.arraycopy(query, Header.LENGTH, reply, Header.LENGTH, nameLength);
    ByteBuffer out = ByteBuffer.wrap(reply);
    for (char offset : ttlOffsets) {
      out.putInt(offset, out.getInt(offset) - ageSeconds);
    }
    return reply;
  }

  private int skipName(int start) {
    int position = start;
    while (wire[position] != 0 && (wire[position] & POINTER) != POINTER) {
      position += wire[position] + 1;
    }
    return position + (wire[position] == 0 ? 1 : 2);
  }
}
