package org.csprop.bench.tls;

import static org.csprop.bench.rig.Exponents.CURVES;
import static org.csprop.bench.rig.Exponents.INTERNET;
import static org.csprop.bench.rig.Exponents.OURS;
import static org.csprop.bench.rig.Exponents.PAPERS;
import static org.csprop.bench.rig.Exponents.USUAL;

import java.io.IOException;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.csprop.bench.rig.Ports;
import org.csprop.bench.rig.Workload;
import org.csprop.bench.rig.Workloads;
import org.csprop.rsa.Check;
import org.csprop.tls.device.PropagatingSocketFactory;

/** The rows of a TLS handshake: replayed from memory, and live with an origin and a gateway. */
public final class HandshakeRows {
  /** The handshakes that are replayed. */
  public static final List<HandshakeKind> REPLAYED =
      List.of(HandshakeKind.TLS13, HandshakeKind.ECDHE, HandshakeKind.RSA);

  /** The handshakes that are run live: the paper's in name, and the paper's in substance. */
  private static final List<HandshakeKind> LIVE = List.of(HandshakeKind.TLS13, HandshakeKind.RSA);

  /** The check and exponent of each of our rows. */
  private static final List<Map.Entry<Check, Long>> DEVICES =
      List.of(
          Map.entry(Check.FULL, USUAL),
          Map.entry(Check.WITNESS, USUAL),
          Map.entry(Check.WITNESS, OURS),
          Map.entry(Check.PAPER, OURS),
          Map.entry(Check.PAPER, PAPERS));

  /** Ends the setting of the groups whose chain is like the internet's. */
  public static final String ON_ECDSA = ", ECDSA chain";

  private static final List<Map.Entry<Check, Long>> INTERNET_DEVICES =
      List.of(Map.entry(Check.FULL, INTERNET), Map.entry(Check.WITNESS, INTERNET));

  private HandshakeRows() {}

  /** Names a group, where the setting is {@code first}, {@code warm} or {@code live}. */
  public static String group(HandshakeKind kind, String setting) {
    return kind + ", " + setting;
  }

  /** Adds the replayed groups, and the live ones if there is a gateway. */
  public static void addTo(Workloads rows, Optional<Ports> gateway)
      throws IOException, GeneralSecurityException {
    for (String caches : List.of("first", "warm")) {
      for (HandshakeKind kind : REPLAYED) {
        addReplayed(
            rows.group(group(kind, caches), Pki.BITS), kind, caches, stockExponents(kind), DEVICES);
      }
      addReplayed(
          rows.group(group(HandshakeKind.TLS13, caches + ON_ECDSA), Pki.BITS),
          HandshakeKind.TLS13,
          caches,
          List.of(INTERNET),
          INTERNET_DEVICES);
    }
    if (gateway.isPresent()) {
      for (HandshakeKind kind : LIVE) {
        addLive(
            rows,
            rows.liveGroup(group(kind, "live"), Pki.BITS),
            kind,
            gateway.get(),
            stockExponents(kind),
            DEVICES);
      }
      addLive(
          rows,
          rows.liveGroup(group(HandshakeKind.TLS13, "live" + ON_ECDSA), Pki.BITS),
          HandshakeKind.TLS13,
          gateway.get(),
          List.of(INTERNET),
          INTERNET_DEVICES);
    }
  }

  private static void addReplayed(
      Workloads.Group group,
      HandshakeKind kind,
      String caches,
      List<Long> peers,
      List<Map.Entry<Check, Long>> devices)
      throws IOException, GeneralSecurityException {
    HandshakeBench.Contact contact = new HandshakeBench.Contact();
    contact.caches = caches;
    Callable<?> forget = Workload.of(contact::forget);
    for (long exponent : peers) {
      StockClient stock = stock(kind, exponent);
      stock.record();
      group.add(stockName(exponent), label(exponent), stock::replay).after(forget);
    }
    for (Map.Entry<Check, Long> row : devices) {
      Device device =
          new Device(Pki.of(row.getValue()), kind, row.getKey(), contact.cachedCertificates());
      Device.requireNoFallback(device.replay());
      group.add(row.getKey().toString(), label(row.getValue()), device::replay).after(forget);
    }
  }

  /** The live rows are all first contacts. */
  private static void addLive(
      Workloads rows,
      Workloads.Group group,
      HandshakeKind kind,
      Ports ports,
      List<Long> peers,
      List<Map.Entry<Check, Long>> devices)
      throws IOException, GeneralSecurityException {
    for (long exponent : peers) {
      rows.keep(new LiveHandshake(ports.origin(exponent)))
          .addTo(group, stockName(exponent), label(exponent), stock(kind, exponent)::run);
    }
    for (Map.Entry<Check, Long> row : devices) {
      LiveHandshake live = rows.keep(new LiveHandshake(ports.origin(row.getValue())));
      PropagatingSocketFactory factory =
          Device.settings(ports.tlsGateway(), Pki.of(row.getValue()), kind, row.getKey())
              .cachedCertificates(0)
              .transport(live.toGateway())
              .onHandshake(Device::requireNoFallback)
              .build();
      rows.keep(factory::close);
      live.addTo(
          group,
          row.getKey().toString(),
          label(row.getValue()),
          plain -> Device.shake(factory, plain));
    }
  }

  private static List<Long> stockExponents(HandshakeKind kind) {
    return kind == HandshakeKind.RSA ? List.of(USUAL, PAPERS, CURVES) : List.of(USUAL, PAPERS);
  }

  /** The internet's chain goes by its root's exponent. */
  private static long label(long keys) {
    return keys == INTERNET ? USUAL : keys;
  }

  private static String stockName(long exponent) {
    return exponent == CURVES ? "stockEcdsa" : "stock";
  }

  private static StockClient stock(HandshakeKind kind, long exponent)
      throws IOException, GeneralSecurityException {
    return new StockClient(Pki.of(exponent), exponent == CURVES ? HandshakeKind.ECDHE_P256 : kind);
  }
}
