package org.csprop.bench.dnssec;

import java.io.IOException;
import org.csprop.bench.rig.Laps;
import org.csprop.bench.rig.Workload;
import org.csprop.dnssec.wire.Transport;

/** Splits a lookup's time as the paper's figure 5 does. The network's includes the gateway's. */
final class TimedTransport implements Transport {
  private static final int NETWORK = 1;

  /** Over TCP, a length goes before the query and another before the reply. */
  private static final int FRAMING = 4;

  private final Laps laps = new Laps("device", "network");
  private final Transport real;
  private long bytes;
  private long roundTrips;

  TimedTransport(Transport real) {
    this.real = real;
  }

  @Override
  public byte[] exchange(byte[] query) throws IOException {
    int before = laps.enter(NETWORK);
    byte[] reply = real.exchange(query);
    laps.enter(before);
    bytes += FRAMING + query.length + reply.length;
    roundTrips++;
    return reply;
  }

  /** Comes after exactly one lookup. */
  void describe(Workload workload) {
    workload.splitBy(laps).size(Workload.BYTES, bytes).size(Workload.ROUND_TRIPS, roundTrips);
  }

  @Override
  public void close() throws IOException {
    real.close();
  }
}
