package org.csprop.bench.energy;

import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** What the user says about a meter's log. */
final class Hints {
  final @Nullable String timeColumn;
  final @Nullable String powerColumn;
  final ZoneId zone;

  /**
   * A column is a heading in any letter case or a number from 1, and null lets the reader choose.
   * The zone is for stamps that name none.
   */
  Hints(@Nullable String timeColumn, @Nullable String powerColumn, ZoneId zone) {
    this.timeColumn = timeColumn;
    this.powerColumn = powerColumn;
    this.zone = zone;
  }
}
