package org.csprop.dnssec.wire;

import static org.csprop.dnssec.wire.Messages.OPTION_HEADER;
import static org.csprop.dnssec.wire.Messages.unsignedShort;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.xbill.DNS.Compression;
import org.xbill.DNS.DNSOutput;
import org.xbill.DNS.EDNSOption;
import org.xbill.DNS.GenericEDNSOption;
import org.xbill.DNS.OPTRecord;

/** An EDNS record whose options stay in the received bytes, so that proofs can be read in place. */
@SuppressWarnings("serial") // Record serializes itself as wire bytes.
final class ReceivedOpt extends OPTRecord {
  private final byte[] wire;
  private final int start;
  private final int end;

  ReceivedOpt(int payloadSize, int ttlField, byte[] wire, int start, int end) throws IOException {
    super(payloadSize, ttlField >>> 24, (ttlField >>> 16) & 0xff, ttlField & 0xffff);
    this.wire = wire;
    this.start = start;
    this.end = end;
    int position = start;
    while (position + OPTION_HEADER <= end) {
      position = next(position);
    }
    if (position != end) {
      throw new IOException("an EDNS option is cut short");
    }
  }

  /** Returns a view of the data of the first option with this code. */
  @Nullable ByteBuffer data(int code) {
    for (int position = start; position < end; position = next(position)) {
      if (unsignedShort(wire, position) == code) {
        return dataAt(position);
      }
    }
    return null;
  }

  @Override
  public List<EDNSOption> getOptions() {
    List<EDNSOption> options = new ArrayList<>();
    for (int position = start; position < end; position = next(position)) {
      options.add(
          new GenericEDNSOption(unsignedShort(wire, position), Messages.rest(dataAt(position))));
    }
    return options;
  }

  @Override
  public List<EDNSOption> getOptions(int code) {
    return getOptions().stream().filter(o -> o.getCode() == code).collect(Collectors.toList());
  }

  @Override
  protected void rrToWire(DNSOutput out, Compression compression, boolean canonical) {
    out.writeByteArray(wire, start, end - start);
  }

  private ByteBuffer dataAt(int position) {
    return ByteBuffer.wrap(wire, position + OPTION_HEADER, unsignedShort(wire, position + 2));
  }

  private int next(int position) {
    return position + OPTION_HEADER + unsignedShort(wire, position + 2);
  }
}
