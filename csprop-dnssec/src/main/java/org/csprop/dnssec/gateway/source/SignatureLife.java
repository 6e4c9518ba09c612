package org.csprop.dnssec.gateway.source;

import java.time.Instant;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.xbill.DNS.RRSIGRecord;
import org.xbill.DNS.Record;

/** Works out for how long the signatures among some records hold. */
public final class SignatureLife {
  private SignatureLife() {}

  /**
   * Returns the whole seconds until the next signature expires, or zero if a set has only expired
   * ones. An expired signature beside a good one is a leftover, which no validator needs.
   */
  public static long seconds(Stream<Record> records, Instant now) {
    Map<Question, Long> bySet = new TreeMap<>();
    records
        .filter(RRSIGRecord.class::isInstance)
        .map(RRSIGRecord.class::cast)
        .forEach(
            rrsig ->
                bySet.merge(
                    Question.unchecked(rrsig.getName(), rrsig.getTypeCovered()),
                    left(rrsig, now),
                    (a, b) -> a < 0 || b < 0 ? Math.max(a, b) : Math.min(a, b)));
    return Math.max(0, bySet.values().stream().reduce(Long.MAX_VALUE, Math::min));
  }

  /** The times wrap around at 32 bits (RFC 4034 section 3.1.5). */
  private static long left(RRSIGRecord rrsig, Instant now) {
    return (int) (rrsig.getExpire().getEpochSecond() - now.getEpochSecond() - 1);
  }
}
