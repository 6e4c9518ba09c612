package org.csprop.dnssec.device.daemon;

import java.time.Duration;

/** What a daemon may give when it has no current verdict. Zero switches either off. */
public final class Leeway {
  /** For how long a clock that is behind yields answers without AD. */
  final Duration clockGrace;

  /** For how long past its TTL a verdict is given while no gateway answers. */
  final Duration maxStale;

  public Leeway(Duration clockGrace, Duration maxStale) {
    this.clockGrace = clockGrace;
    this.maxStale = maxStale;
  }
}
