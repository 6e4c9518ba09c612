package org.csprop.dnssec.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.nio.ByteBuffer;
import org.csprop.dnssec.wire.ChainOption;
import org.csprop.dnssec.wire.FlagsOption;
import org.csprop.dnssec.wire.Messages;
import org.csprop.dnssec.wire.ProofOption;
import org.csprop.dnssec.wire.Records;
import org.jspecify.annotations.Nullable;
import org.xbill.DNS.Header;
import org.xbill.DNS.Record;
import org.xbill.DNS.Section;
import org.xbill.DNS.Type;

/**
 * Reduces a query's bytes to all that its reply may depend on, without making records of them. The
 * id, the name's letter case and options such as cookies and padding are left out.
 */
final class QueryKey {
  private static final int MAX_LABEL = 63;
  private static final int PLAIN_UDP = 512;
  private static final int MAX_QUERY = 640;
  private static final int TYPE_AND_CLASS = 4;

  /** An empty name, type, size, version and flags, and length. */
  private static final int OPT_FIELDS = 11;

  private QueryKey() {}

  /** Returns the key, or null for anything but one plain question and a short EDNS record. */
  static @Nullable String of(byte[] wire, boolean overTcp) {
    int nameEnd = nameEnd(wire);
    int end = nameEnd + TYPE_AND_CLASS;
    if (nameEnd < 0 || end > wire.length || wire.length > MAX_QUERY) {
      return null;
    }
    // One question, no answer or authority, and one additional record at most.
    if (Messages.unsignedShort(wire, 4) != 1
        || (Messages.unsignedShort(wire, 6) | Messages.unsignedShort(wire, 8)) != 0
        || Messages.unsignedShort(wire, 10) > 1) {
      return null;
    }
    byte[] key = Records.copy(wire);
    key[0] = (byte) (overTcp ? 1 : 0);
    key[1] = 0;
    for (int i = Header.LENGTH; i < nameEnd; i++) {
      // No label's length is as high as a letter.
      if (key[i] >= 'A' && key[i] <= 'Z') {
        key[i] = (byte) (key[i] | 0x20);
      }
    }
    int length = wire[Header.LENGTH - 1] == 0 ? end : keepOptions(ByteBuffer.wrap(wire), end, key);
    return length < 0 ? null : new String(key, 0, length, ISO_8859_1);
  }

  /** Returns the name, type and class in a key. */
  static String question(String key) {
    int end = Header.LENGTH;
    while (key.charAt(end) != 0) {
      end += key.charAt(end) + 1;
    }
    return key.substring(Header.LENGTH, end + 1 + TYPE_AND_CLASS);
  }

  /** Returns the same for a question that has been read. */
  static String question(Record question) {
    return new String(
        question.withName(question.getName().canonicalize()).toWire(Section.QUESTION), ISO_8859_1);
  }

  /** Returns the room in a datagram for the reply to a query that has a key, and EDNS. */
  static int leastRoom(byte[] wire, int nameLength) {
    int size = Messages.unsignedShort(wire, Header.LENGTH + nameLength + TYPE_AND_CLASS + 3);
    return Math.min(Math.max(PLAIN_UDP, size), Messages.MAX_UDP);
  }

  /** Returns the offset after the question's name, or -1 if it is compressed or cut short. */
  private static int nameEnd(byte[] wire) {
    int position = Header.LENGTH;
    while (position < wire.length && (wire[position] & 0xff) <= MAX_LABEL) {
      if (wire[position] == 0) {
        return position + 1;
      }
      position += wire[position] + 1;
    }
    return -1;
  }

  /** Moves up the options that count, and returns the key's length, or -1 for a bad record. */
  private static int keepOptions(ByteBuffer in, int opt, byte[] key) {
    int position = opt + OPT_FIELDS;
    if (position > key.length
        || in.get(opt) != 0
        || in.getShort(opt + 1) != Type.OPT
        || position + in.getChar(position - Short.BYTES) != key.length) {
      return -1;
    }
    int length = position - Short.BYTES;
    while (position + Messages.OPTION_HEADER <= key.length) {
      int code = in.getChar(position);
      int size = Messages.OPTION_HEADER + in.getChar(position + Short.BYTES);
      boolean counts =
          code == ProofOption.CODE || code == FlagsOption.CODE || code == ChainOption.CODE;
      if (counts && position + size <= key.length) {
        in.position(position).get(key, length, size);
        length += size;
      }
      position += size;
    }
    return position == key.length ? length : -1;
  }
}
