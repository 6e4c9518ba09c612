package org.csprop.dnssec.wire;

import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.xbill.DNS.DNSKEYRecord;
import org.xbill.DNS.DNSOutput;
import org.xbill.DNS.Header;
import org.xbill.DNS.Message;
import org.xbill.DNS.Name;
import org.xbill.DNS.Record;
import org.xbill.DNS.Section;
import org.xbill.DNS.Type;

/**
 * Splits an untrusted message into records, in time and memory that its length bounds.
 *
 * <p>dnsjava gets only the types that hold names, and DS and DNSKEY. All others stay opaque. Its
 * own reader would refuse a whole message for one legal CAA tag, rewrite some RDATA, and turn an 8
 * KB type bitmap into 3 MB of objects.
 */
final class MessageReader {
  private static final int POINTER = 0xc0;
  private static final int MAX_NAME = 255;
  private static final int MAX_POINTERS = 127;
  private static final int COUNTS = 4;
  private static final int DNSKEY_FIELDS = 4;

  /** Two bytes can point at 255, so one message could otherwise become megabytes of names. */
  private static final int MAX_NAME_BYTES = 256 << 10;

  private final byte[] wire;
  private final byte[] nameBuffer = new byte[MAX_NAME];

  /** Owner names by their offset, since most owners are a pointer to an earlier one. */
  private final Map<Integer, Name> owners = new HashMap<>();

  private int position = Header.LENGTH;
  private int nameBytes;

  private MessageReader(byte[] wire) {
    this.wire = wire;
  }

  static Message read(byte[] wire) throws IOException {
    try {
      return new MessageReader(wire).message();
    } catch (IOException e) {
      throw new IOException("malformed DNS message: " + e.getMessage(), e);
    } catch (RuntimeException e) {
      // Reading past the end, or one of dnsjava's unchecked complaints about a field.
      throw new IOException("malformed DNS message: a record is cut short or invalid", e);
    }
  }

  private Message message() throws IOException {
    if (wire.length < Header.LENGTH) {
      throw new IOException("end of input");
    }
    Message message = new Message(0);
    // Adding records counts them again, so the header starts with its id and flags alone.
    message.setHeader(new Header(Arrays.copyOf(Arrays.copyOf(wire, COUNTS), Header.LENGTH)));
    for (int section = Section.QUESTION; section <= Section.ADDITIONAL; section++) {
      for (int i = Messages.unsignedShort(wire, COUNTS + Short.BYTES * section); i > 0; i--) {
        Name owner = owner();
        int type = unsignedShort();
        int dclass = unsignedShort();
        message.addRecord(
            section == Section.QUESTION
                ? Record.newRecord(owner, type, dclass)
                : record(owner, type, dclass),
            section);
      }
    }
    return message;
  }

  private Record record(Name owner, int type, int dclass) throws IOException {
    int ttlField = unsignedShort() << Short.SIZE | unsignedShort();
    int length = unsignedShort();
    int end = position + length;
    if (end > wire.length) {
      throw new IOException("a record is cut short");
    }
    if (type == Type.OPT) {
      position = end;
      return new ReceivedOpt(dclass, ttlField, wire, end - length, end);
    }
    // A TTL with its top bit set counts as zero (RFC 2181 section 8).
    long ttl = Math.max(0, ttlField);
    // These two are most of a chain, and dnsjava's reader would copy them several times over.
    if (type == Type.RRSIG) {
      return rrsig(owner, dclass, ttl, end);
    }
    if (type == Type.DNSKEY && length > DNSKEY_FIELDS) {
      return new DNSKEYRecord(
          owner, dclass, ttl, unsignedShort(), unsignedByte(), unsignedByte(), bytesUntil(end));
    }
    String layout = layout(type);
    byte[] rdata = layout == null || layout.isEmpty() ? bytesUntil(end) : decompress(layout, end);
    if (layout == null) {
      return new OpaqueRecord(owner, type, dclass, ttl, rdata);
    }
    Record record = Record.newRecord(owner, type, dclass, ttl, rdata);
    if (record == null) {
      throw new IOException("invalid " + Type.string(type) + " record");
    }
    return record;
  }

  private Record rrsig(Name owner, int dclass, long ttl, int end) throws IOException {
    int start = position;
    position += ReceivedRrsig.FIELDS;
    Name signer = name();
    if (position >= end) {
      throw new IOException("an RRSIG ends before its signature");
    }
    return new ReceivedRrsig(owner, dclass, ttl, wire, start, signer, bytesUntil(end));
  }

  /**
   * Returns the fields up to a type's last name: n is a name, s a string and w two bytes. Null
   * leaves the type opaque. The types with names are those of RFC 3597 sections 4 and 7, less RRSIG
   * and the obsolete SIG, NXT and A6.
   */
  private static @Nullable String layout(int type) {
    switch (type) {
      case Type.DS:
      case Type.DNSKEY:
        return "";
      case Type.NS:
      case Type.CNAME:
      case Type.DNAME:
      case Type.PTR:
      case Type.MB:
      case Type.MD:
      case Type.MF:
      case Type.MG:
      case Type.MR:
        return "n";
      case Type.SOA:
      case Type.MINFO:
      case Type.RP:
        return "nn";
      case Type.MX:
      case Type.AFSDB:
      case Type.RT:
      case Type.KX:
        return "wn";
      case Type.PX:
        return "wnn";
      case Type.SRV:
        return "wwwn";
      case Type.NAPTR:
        return "wwsssn";
      default:
        return null;
    }
  }

  private byte[] decompress(String layout, int end) throws IOException {
    DNSOutput out = new DNSOutput(end - position + MAX_NAME);
    for (int i = 0; i < layout.length(); i++) {
      if (layout.charAt(i) == 'n') {
        out.writeByteArray(nameBuffer, 0, expandName());
      } else {
        int size = layout.charAt(i) == 'w' ? 2 : 1 + (wire[position] & 0xff);
        out.writeByteArray(wire, position, size);
        position += size;
      }
    }
    if (position > end) {
      throw new IOException("a record's fields run past its length");
    }
    out.writeByteArray(wire, position, end - position);
    position = end;
    return out.toByteArray();
  }

  private Name owner() throws IOException {
    int target = (wire[position] & POINTER) == POINTER ? pointer(position) : position;
    Name owner = owners.get(target);
    if (owner != null) {
      position += 2;
      return owner;
    }
    owner = name();
    owners.put(target, owner);
    return owner;
  }

  private Name name() throws IOException {
    int length = expandName();
    return length == 1 ? Name.root : new Name(Arrays.copyOf(nameBuffer, length));
  }

  /** Reads a name into the buffer, and returns its length. */
  private int expandName() throws IOException {
    int label = position;
    int length = 0;
    int pointers = 0;
    while (true) {
      int size = wire[label] & 0xff;
      if (size >= POINTER) {
        if (pointers++ == 0) {
          position = label + 2;
        }
        if (pointers > MAX_POINTERS || pointer(label) >= label) {
          throw new IOException("a name's compression points forward or too often");
        }
        label = pointer(label);
      } else if ((size & POINTER) != 0 || length + size >= MAX_NAME) {
        throw new IOException("a name or one of its labels is too long");
      } else {
        System.arraycopy(wire, label, nameBuffer, length, size + 1);
        length += size + 1;
        label += size + 1;
        if (size == 0) {
          position = pointers == 0 ? label : position;
          nameBytes += length;
          if (nameBytes > MAX_NAME_BYTES) {
            throw new IOException("its names expand to more than " + MAX_NAME_BYTES + " bytes");
          }
          return length;
        }
      }
    }
  }

  private int pointer(int offset) {
    return Messages.unsignedShort(wire, offset) & 0x3fff;
  }

  private int unsignedByte() {
    return wire[position++] & 0xff;
  }

  private int unsignedShort() {
    position += 2;
    return Messages.unsignedShort(wire, position - 2);
  }

  private byte[] bytesUntil(int end) {
    int start = position;
    position = end;
    return Arrays.copyOfRange(wire, start, end);
  }
}
