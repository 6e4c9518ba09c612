package org.csprop.dnssec.wire;

import java.io.IOException;
import org.xbill.DNS.Compression;
import org.xbill.DNS.DNSInput;
import org.xbill.DNS.DNSOutput;
import org.xbill.DNS.Name;
import org.xbill.DNS.Record;
import org.xbill.DNS.Tokenizer;

/** A record whose RDATA is kept byte for byte, and prints in the generic form of RFC 3597. */
@SuppressWarnings("serial") // Record serializes itself as wire bytes.
final class OpaqueRecord extends Record {
  final byte[] rdata;

  OpaqueRecord(Name name, int type, int dclass, long ttl, byte[] rdata) {
    super(name, type, dclass, ttl);
    this.rdata = rdata;
  }

  @Override
  protected void rrToWire(DNSOutput out, Compression compression, boolean canonical) {
    out.writeByteArray(rdata);
  }

  @Override
  protected String rrToString() {
    return unknownToString(rdata);
  }

  @Override
  protected void rrFromWire(DNSInput in) throws IOException {
    throw new IOException("an opaque record is made whole");
  }

  @Override
  protected void rdataFromString(Tokenizer tokens, Name origin) throws IOException {
    throw new IOException("an opaque record is made whole");
  }
}
