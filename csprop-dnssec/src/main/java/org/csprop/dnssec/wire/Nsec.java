package org.csprop.dnssec.wire;

import java.io.IOException;
import java.util.Optional;
import org.xbill.DNS.DNSInput;
import org.xbill.DNS.Name;
import org.xbill.DNS.Record;
import org.xbill.DNS.Type;

/** The fields of an NSEC record. */
public final class Nsec {
  private final Name next;
  private final TypeBitmap types;

  private Nsec(Name next, TypeBitmap types) {
    this.next = next;
    this.types = types;
  }

  /** Reads a record, unless it is of another type or malformed. */
  public static Optional<Nsec> read(Record record) {
    if (record.getType() != Type.NSEC) {
      return Optional.empty();
    }
    byte[] rdata = Records.rdata(record);
    try {
      DNSInput in = new DNSInput(rdata);
      Name next = new Name(in);
      return Optional.of(new Nsec(next, TypeBitmap.read(rdata, in.current())));
    } catch (IOException | IllegalArgumentException e) {
      return Optional.empty();
    }
  }

  /** Returns the zone's next name in canonical order, or its apex after the last. */
  public Name next() {
    return next;
  }

  /** Returns the owner's types. */
  public TypeBitmap types() {
    return types;
  }
}
