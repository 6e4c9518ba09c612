package org.csprop.dnssec.wire;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.xbill.DNS.EDNSOption;
import org.xbill.DNS.Message;
import org.xbill.DNS.OPTRecord;
import org.xbill.DNS.Section;

/** A device's query without the options that make its reply large. */
public final class PlainQuery {
  private PlainQuery() {}

  /** Returns null if the query asks for no proofs, or says that it cannot do without them. */
  public static byte @Nullable [] of(byte[] wire) {
    Message query;
    try {
      query = MessageReader.read(wire);
    } catch (IOException e) {
      return null;
    }
    OPTRecord opt = query.getOPT();
    if (opt == null
        || ProofOption.request(query).isEmpty()
        || FlagsOption.isSet(query, FlagsOption.REQUIRES_RSA)) {
      return null;
    }
    List<EDNSOption> kept = new ArrayList<>(opt.getOptions());
    kept.removeIf(each -> each.getCode() == ProofOption.CODE || each.getCode() == FlagsOption.CODE);
    query.removeAllRecords(Section.ADDITIONAL);
    query.addRecord(
        new OPTRecord(opt.getPayloadSize(), 0, 0, opt.getFlags(), kept), Section.ADDITIONAL);
    return query.toWire();
  }
}
