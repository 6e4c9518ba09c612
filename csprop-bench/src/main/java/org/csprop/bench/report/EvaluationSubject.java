package org.csprop.bench.report;

import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import org.csprop.aq.AqRows;
import org.csprop.bench.curve.EcdsaRows;
import org.csprop.bench.dnssec.LookupRows;
import org.csprop.bench.results.Profile;
import org.csprop.bench.rig.Ports;
import org.csprop.bench.rig.Workloads;
import org.csprop.bench.rsa.SignatureRows;
import org.csprop.bench.tls.HandshakeRows;
import org.csprop.lake.LakeRows;

/** What can be evaluated, with the seconds that each takes. A subject gets a JVM to itself. */
enum EvaluationSubject {
  SIGNATURE(6, 8),
  ECDSA(8, 6),
  DNSSEC(18, 8),
  TLS(50, 14),
  AQ(16, 6),
  LAKE(8, 6);

  /** C1 compiles early and once, where the default JIT takes long to settle. */
  private static final int C1_WARMUP_SECONDS = 3;

  /** The servers have the default JIT, whose compiler takes a core until it has settled. */
  private static final int SERVERS_WARMUP_SECONDS = 30;

  private final int warmupSeconds;
  private final int measuredSeconds;

  EvaluationSubject(int warmupSeconds, int measuredSeconds) {
    this.warmupSeconds = warmupSeconds;
    this.measuredSeconds = measuredSeconds;
  }

  Duration warmup(Profile profile, double scale) {
    return scaled(profile == Profile.DEFAULT ? warmupSeconds : C1_WARMUP_SECONDS, scale);
  }

  static Duration serversWarmup(double scale) {
    return scaled(SERVERS_WARMUP_SECONDS, scale);
  }

  Duration measured(double scale) {
    return scaled(measuredSeconds, scale);
  }

  boolean usesGateway() {
    return this == DNSSEC || this == TLS;
  }

  /** Without a gateway, the live rows are left out. */
  void addTo(Workloads rows, Optional<Ports> gateway) throws Exception {
    switch (this) {
      case SIGNATURE:
        SignatureRows.addTo(rows);
        break;
      case ECDSA:
        EcdsaRows.addTo(rows);
        break;
      case DNSSEC:
        LookupRows.addTo(rows, gateway);
        break;
      case TLS:
        HandshakeRows.addTo(rows, gateway);
        break;
      case AQ:
        AqRows.addTo(rows);
        break;
      default:
        LakeRows.addTo(rows);
    }
  }

  private static Duration scaled(int seconds, double scale) {
    return Duration.ofMillis(Math.round(1000 * seconds * scale));
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
