package org.csprop.bench.tls;

import java.io.IOException;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.csprop.rsa.Check;

/**
 * Times the clients of {@link HandshakeBench} by turns in one JVM. A handshake takes the default
 * JIT half a minute to compile, and a shared machine changes speed faster than that, so separate
 * JVMs give poor ratios. Here every row meets the same compiler and the same spells of the machine.
 */
public final class Turns {
  private static final int HANDSHAKES_PER_TURN = 5;
  private static final long USUAL = 65537;
  private static final long FACTORED = 65541;

  private final List<Entry> entries = new ArrayList<>();

  private Turns() {}

  private interface Handshake {
    Object run() throws IOException;
  }

  private static final class Entry {
    final String label;
    final HandshakeBench.Contact contact;
    final Handshake handshake;
    final List<Long> nanos = new ArrayList<>();

    Entry(String label, HandshakeBench.Contact contact, Handshake handshake) {
      this.label = label;
      this.contact = contact;
      this.handshake = handshake;
    }
  }

  /**
   * Takes the seconds of warm-up and of measurement. For each row it prints the group, the
   * benchmark, the exponent and the median in microseconds, between tabs.
   */
  public static void main(String[] args) throws IOException, GeneralSecurityException {
    Turns turns = new Turns();
    try (Origin usual = Origin.rsa(USUAL);
        Origin factored = Origin.rsa(FACTORED);
        Origin curves = Origin.ecdsa()) {
      for (String caches : List.of("first", "warm")) {
        for (Kind kind : List.of(Kind.TLS13, Kind.ECDHE, Kind.RSA)) {
          turns.addGroup(kind, caches, usual, factored, curves);
        }
      }
    }
    turns.runFor(Duration.ofSeconds(Long.parseLong(args[0])));
    turns.runFor(Duration.ofSeconds(Long.parseLong(args[1])));
    for (Entry entry : turns.entries) {
      entry.nanos.sort(null);
      System.out.println(entry.label + "\t" + entry.nanos.get(entry.nanos.size() / 2) / 1000.0);
    }
  }

  private void addGroup(Kind kind, String caches, Origin usual, Origin factored, Origin curves)
      throws IOException, GeneralSecurityException {
    HandshakeBench.Contact contact = new HandshakeBench.Contact();
    contact.caches = caches;
    int cached = contact.cachedCertificates();
    Map<String, Handshake> rows = new LinkedHashMap<>();
    rows.put("stock\t" + USUAL, new StockClient(usual, kind)::replay);
    rows.put("witness\t" + FACTORED, new Device(factored, kind, Check.WITNESS, cached)::replay);
    rows.put("witness\t" + USUAL, new Device(usual, kind, Check.WITNESS, cached)::replay);
    rows.put("paper\t" + FACTORED, new Device(factored, kind, Check.PAPER, cached)::replay);
    rows.put("full\t" + USUAL, new Device(usual, kind, Check.FULL, cached)::replay);
    if (kind == Kind.RSA) {
      rows.put("stockEcdsa\t0", new StockClient(curves, Kind.ECDHE_P256)::replay);
    }
    String group = "handshake=" + kind + ", caches=" + caches;
    rows.forEach((row, run) -> entries.add(new Entry(group + "\t" + row, contact, run)));
  }

  private void runFor(Duration time) throws IOException, GeneralSecurityException {
    entries.forEach(entry -> entry.nanos.clear());
    long end = System.nanoTime() + time.toNanos();
    do {
      for (Entry entry : entries) {
        // The first handshake of a turn refills the caches that other rows have emptied.
        entry.handshake.run();
        for (int i = 0; i < HANDSHAKES_PER_TURN; i++) {
          entry.contact.forget();
          long start = System.nanoTime();
          entry.handshake.run();
          entry.nanos.add(System.nanoTime() - start);
        }
      }
    } while (System.nanoTime() - end < 0);
  }
}
