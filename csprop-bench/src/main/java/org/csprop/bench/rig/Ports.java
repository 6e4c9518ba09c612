package org.csprop.bench.rig;

import java.net.InetSocketAddress;
import org.csprop.ops.Addresses;

/** Where the benchmark's gateway has its servers: on {@link #COUNT} ports in a row. Immutable. */
public final class Ports {
  /** The first port, when an address names none. */
  public static final int DEFAULT = 5400;

  /**
   * For each exponent two resolvers and an origin, and the same for the internet's chains; then an
   * origin with P-256 throughout, and a TLS gateway.
   */
  public static final int COUNT = 14;

  private static final int PER_EXPONENT = 3;
  private static final int LAST_PORT = 65535;

  private final InetSocketAddress first;

  /** Takes the first address. */
  public Ports(InetSocketAddress first) {
    if (first.getPort() < 1 || first.getPort() + COUNT - 1 > LAST_PORT) {
      throw new IllegalArgumentException(
          "the gateway needs "
              + COUNT
              + " ports in a row, so its first is 1 to "
              + (LAST_PORT - COUNT + 1));
    }
    this.first = first;
  }

  /** Returns the resolver of the zones with this exponent that has its caches on. */
  public InetSocketAddress cachingResolver(long exponent) {
    return at(exponent, 0);
  }

  /** Returns the one that has them off. */
  public InetSocketAddress coldResolver(long exponent) {
    return at(exponent, 1);
  }

  /** Returns the TLS origin with this exponent, or for {@link Exponents#CURVES} the ECDSA one. */
  public InetSocketAddress origin(long exponent) {
    return exponent == Exponents.CURVES ? at(COUNT - 2) : at(exponent, 2);
  }

  /** Returns the TLS gateway. */
  public InetSocketAddress tlsGateway() {
    return at(COUNT - 1);
  }

  @Override
  public String toString() {
    return Addresses.format(first);
  }

  private InetSocketAddress at(long exponent, int offset) {
    return at(PER_EXPONENT * Exponents.CHAINS.indexOf(exponent) + offset);
  }

  private InetSocketAddress at(int offset) {
    return new InetSocketAddress(first.getAddress(), first.getPort() + offset);
  }
}
