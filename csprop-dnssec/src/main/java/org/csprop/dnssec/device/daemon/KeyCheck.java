package org.csprop.dnssec.device.daemon;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.csprop.dnssec.device.validate.AnchorSet;
import org.csprop.dnssec.device.validate.Attempts;
import org.csprop.dnssec.device.validate.Failure;
import org.csprop.dnssec.device.validate.Settings;
import org.jspecify.annotations.Nullable;
import org.xbill.DNS.DClass;
import org.xbill.DNS.Name;
import org.xbill.DNS.Record;
import org.xbill.DNS.Type;

/**
 * Validates every anchored zone's keys afresh, as each lookup under it would have to. Only one
 * thread at a time may call this.
 */
final class KeyCheck {
  /** Among more zones than this, a pass counts for a while, or no check would end in time. */
  private static final int ALWAYS_CHECKED = 8;

  private static final long PASS_NANOS = TimeUnit.MINUTES.toNanos(10);

  private final LongSupplier nanoTime;
  private final Map<Name, Long> passedAt = new HashMap<>();
  private @Nullable AnchorSet checked;

  KeyCheck(LongSupplier nanoTime) {
    this.nanoTime = nanoTime;
  }

  /** Returns why the first zone that fails does so. */
  Optional<String> run(Settings settings) {
    Settings afresh = settings.withoutCache();
    if (!settings.anchors.equals(checked)) {
      checked = settings.anchors;
      passedAt.clear();
    }
    passedAt.values().removeIf(time -> nanoTime.getAsLong() - time > PASS_NANOS);
    int count = 0;
    for (Name zone : new TreeSet<>(settings.anchors.byZone().keySet())) {
      if (++count <= ALWAYS_CHECKED || !passedAt.containsKey(zone)) {
        Failure failure =
            Attempts.run(afresh, Record.newRecord(zone.canonicalize(), Type.DNSKEY, DClass.IN))
                .failure;
        if (failure != null) {
          return Optional.of("cannot validate the keys of " + zone + ": " + failure.reason);
        }
        passedAt.put(zone, nanoTime.getAsLong());
      }
    }
    return Optional.empty();
  }
}
