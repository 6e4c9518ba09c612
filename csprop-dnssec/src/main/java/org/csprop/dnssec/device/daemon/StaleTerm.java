package org.csprop.dnssec.device.daemon;

import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.csprop.dnssec.device.validate.ClockFloors;
import org.csprop.dnssec.device.validate.LookupOutcome;
import org.csprop.dnssec.device.validate.RecordSetValidator.Ruling;
import org.csprop.dnssec.device.validate.Settings;
import org.xbill.DNS.CNAMERecord;
import org.xbill.DNS.Name;
import org.xbill.DNS.Record;

/**
 * Says for how many more seconds a verdict may be given stale. It ends with the first signature of
 * its whole chain, and is void while the clock reads earlier than its lookup or a floor.
 */
final class StaleTerm implements LongSupplier {
  private static final int OWN_BYTES = 80;
  private static final int NAME_BYTES = 56;

  private final Clock clock;
  private final ClockFloors floors;
  private final LongSupplier nanoTime;
  private final Name[] names;
  private final long from;
  private final long fromNanos;
  private final long until;

  /** The verdict may be given for so many seconds from its lookup, its TTL included. */
  StaleTerm(LookupOutcome verdict, long seconds, Settings settings, LongSupplier nanoTime) {
    clock = settings.clock;
    floors = settings.floors;
    this.nanoTime = nanoTime;
    from = verdict.time;
    fromNanos = nanoTime.getAsLong();
    until = Math.min(verdict.expires, from + seconds);
    List<Name> visited = new ArrayList<>(1);
    visited.add(verdict.question.getName());
    for (Ruling ruling : verdict.rulings) {
      for (Record record : ruling.records) {
        if (record instanceof CNAMERecord) {
          visited.add(((CNAMERecord) record).getTarget());
        }
      }
    }
    names = visited.toArray(new Name[0]);
  }

  /** Counts the bytes that it keeps on the heap. */
  int size() {
    int bytes = OWN_BYTES;
    for (Name name : names) {
      bytes += NAME_BYTES + name.length();
    }
    return bytes;
  }

  @Override
  public long getAsLong() {
    Instant now = clock.instant();
    for (Name name : names) {
      if (now.isBefore(floors.at(name))) {
        return 0;
      }
    }
    long byTimer = from + TimeUnit.NANOSECONDS.toSeconds(nanoTime.getAsLong() - fromNanos);
    return now.getEpochSecond() < from ? 0 : until - Math.max(now.getEpochSecond(), byTimer);
  }
}
