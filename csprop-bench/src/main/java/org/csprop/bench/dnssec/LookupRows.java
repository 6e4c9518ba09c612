package org.csprop.bench.dnssec;

import static org.csprop.bench.rig.Exponents.OURS;
import static org.csprop.bench.rig.Exponents.USUAL;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.csprop.bench.rig.Exponents;
import org.csprop.bench.rig.Ports;
import org.csprop.bench.rig.Workloads;
import org.csprop.dnssec.device.Validator;
import org.csprop.dnssec.transport.Transports;
import org.csprop.rsa.Check;

/** The rows of a cold lookup: replayed from memory, and asked of a gateway over TCP. */
public final class LookupRows {
  /** The group with no network. */
  public static final String REPLAYED = "replayed";

  /** Ends the name of a group whose two zones below the root are signed with P-256. */
  public static final String ON_ECDSA = ", ECDSA zones";

  /** Those zones with no network. */
  public static final String ECDSA_ZONES = REPLAYED + ON_ECDSA;

  /** The group whose gateway has its answers and proofs ready. */
  public static final String CACHE_ON = "cache on";

  /** The group whose gateway fetches and proves afresh. */
  public static final String CACHE_OFF = "cache off";

  private static final Duration TIMEOUT = Duration.ofSeconds(30);

  private LookupRows() {}

  /** Adds the replayed groups, and the other two if there is a gateway. */
  public static void addTo(Workloads rows, Optional<Ports> gateway) throws IOException {
    for (long keys : Exponents.CHAINS) {
      RecordedChain chain = new RecordedChain(keys);
      String zones = keys == Exponents.INTERNET ? ON_ECDSA : "";
      long exponent = keys == Exponents.INTERNET ? USUAL : keys;
      addReplayed(rows.group(REPLAYED + zones, RecordedChain.BITS), chain, exponent);
      if (gateway.isPresent()) {
        addLive(rows, CACHE_ON + zones, chain, exponent, gateway.get().cachingResolver(keys));
        addLive(rows, CACHE_OFF + zones, chain, exponent, gateway.get().coldResolver(keys));
      }
    }
  }

  /** The paper's check cannot help with a prime exponent, and the full check needs no other. */
  private static List<Check> checks(long exponent) {
    return List.of(exponent == USUAL ? Check.FULL : Check.PAPER, Check.WITNESS);
  }

  private static void addReplayed(Workloads.Group group, RecordedChain chain, long exponent)
      throws IOException {
    if (exponent != OURS) {
      group.add("dnsjava", exponent, StockValidator.replaying(chain)::lookUp);
    }
    for (Check check : checks(exponent)) {
      Validator validator = chain.replaying(check);
      RecordedChain.lookUp(validator, check);
      group.add(check.toString(), exponent, () -> RecordedChain.lookUp(validator));
    }
  }

  private static void addLive(
      Workloads rows, String name, RecordedChain chain, long exponent, InetSocketAddress resolver)
      throws IOException {
    Workloads.Group group = rows.liveGroup(name, RecordedChain.BITS);
    if (exponent != OURS) {
      TimedTransport link = rows.keep(new TimedTransport(Transports.tcpFirst(resolver, TIMEOUT)));
      StockValidator stock = StockValidator.asking(chain, link);
      stock.lookUp();
      link.describe(group.add("dnsjava", exponent, stock::lookUp));
    }
    for (Check check : checks(exponent)) {
      TimedTransport link = rows.keep(new TimedTransport(Transports.tcpFirst(resolver, TIMEOUT)));
      Validator validator = chain.validator(link, check);
      RecordedChain.lookUp(validator, check);
      link.describe(
          group.add(check.toString(), exponent, () -> RecordedChain.lookUp(validator, check)));
    }
  }
}
