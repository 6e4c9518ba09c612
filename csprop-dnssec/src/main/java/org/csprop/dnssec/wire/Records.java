package org.csprop.dnssec.wire;

import java.util.Arrays;
import java.util.Set;
import org.xbill.DNS.DClass;
import org.xbill.DNS.Name;
import org.xbill.DNS.Record;
import org.xbill.DNS.Section;
import org.xbill.DNS.Type;

/** What device and gateway need from records and names beyond dnsjava's own methods. */
public final class Records {
  /** Type, class, TTL and length. */
  private static final int FIXED_FIELDS = 10;

  /** dnsjava keeps an object for each bit that these set. */
  private static final Set<Integer> BITMAP_TYPES =
      Set.of(Type.NSEC, Type.NSEC3, Type.CSYNC, Type.WKS);

  private static final int MAX_BITMAP_RECORD = 512;

  private Records() {}

  /** Returns the RDATA uncompressed, with its letter case kept. */
  public static byte[] rdata(Record record) {
    if (record instanceof OpaqueRecord) {
      return copy(((OpaqueRecord) record).rdata);
    }
    byte[] wire = record.toWire(Section.ANSWER);
    return Arrays.copyOfRange(wire, record.getName().length() + FIXED_FIELDS, wire.length);
  }

  /** Returns the record with another TTL. */
  public static Record withTtl(Record record, long ttl) {
    if (record.getTTL() == ttl) {
      return record;
    }
    Name name = record.getName();
    return record instanceof OpaqueRecord
        ? new OpaqueRecord(name, record.getType(), record.getDClass(), ttl, rdata(record))
        : Record.newRecord(name, record.getType(), record.getDClass(), ttl, rdata(record));
  }

  /**
   * Returns a record of class IN with exactly this RDATA. It has dnsjava's class for its type,
   * unless that would refuse, change or bloat the data.
   */
  public static Record of(Name name, int type, long ttl, byte[] rdata) {
    if (rdata.length <= MAX_BITMAP_RECORD || !BITMAP_TYPES.contains(type)) {
      try {
        Record typed = Record.newRecord(name, type, DClass.IN, ttl, rdata);
        if (typed != null && Arrays.equals(rdata(typed), rdata)) {
          return typed;
        }
      } catch (RuntimeException expected) {
        // dnsjava refuses some data that the wire allows.
      }
    }
    return new OpaqueRecord(name, type, DClass.IN, ttl, copy(rdata));
  }

  /** Under C1, {@code clone} is a call into the JVM, and this is not. */
  public static byte[] copy(byte[] bytes) {
    return Arrays.copyOf(bytes, bytes.length);
  }

  /** Returns the name's last labels. The root counts as one. */
  public static Name suffix(Name name, int labels) {
    return labels == name.labels() ? name : new Name(name, name.labels() - labels);
  }

  /** Returns the deepest name that both are at or below. */
  public static Name commonAncestor(Name first, Name second) {
    Name ancestor = suffix(first, Math.min(first.labels(), second.labels()));
    while (!second.subdomain(ancestor)) {
      ancestor = new Name(ancestor, 1);
    }
    return ancestor;
  }

  /** Tells whether a record is of a type that a server adds only for a client that sets DO. */
  public static boolean isDnssec(Record record) {
    int type = record.getType();
    return type == Type.RRSIG || type == Type.NSEC || type == Type.NSEC3;
  }
}
