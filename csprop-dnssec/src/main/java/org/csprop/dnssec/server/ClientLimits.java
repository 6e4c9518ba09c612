package org.csprop.dnssec.server;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongSupplier;
import org.csprop.dnssec.wire.Query;
import org.csprop.dnssec.wire.Responder;
import org.csprop.ops.AllowList;
import org.csprop.ops.Meters;
import org.csprop.ops.RateLimit;
import org.xbill.DNS.ExtendedErrorCodeOption;
import org.xbill.DNS.Rcode;

/**
 * Who is served, how often, and with how many bytes over UDP.
 *
 * <p>A datagram's source can be forged. So UDP has buckets of its own, and what they hold back is
 * answered with TC in no more bytes than the query had. The real client goes on over TCP.
 */
final class ClientLimits {
  private static final Duration MAX_PACING = Duration.ofSeconds(2);
  private static final int IPV4_NETWORK_BYTES = 3;
  private static final int IPV6_NETWORK_BYTES = 7;
  private static final Responder TRUNCATE = query -> query.truncate(Rcode.NOERROR);

  private final LongSupplier nanoTime;
  private AllowList clients;
  private AllowList exempt;
  private RateLimit overUdp;
  private RateLimit overTcp;
  private boolean allowsSurplus;
  private RateLimit surplus;
  private final LongAdder strangers;
  private final LongAdder tooFast;
  private final LongAdder tooLarge;

  ClientLimits(
      AllowList clients,
      AllowList exempt,
      int queriesPerSecond,
      int surplusPerSecond,
      LongSupplier nanoTime,
      Meters meters) {
    this.nanoTime = nanoTime;
    set(clients, exempt, queriesPerSecond, surplusPerSecond);
    String help = "Queries that were refused or sent to TCP, by cause.";
    strangers = meters.counter("dns_limited", help, "cause", "allow");
    tooFast = meters.counter("dns_limited", help, "cause", "rate");
    tooLarge = meters.counter("dns_limited", help, "cause", "udp_surplus");
  }

  /** Takes other limits, with every bucket full. */
  void set(AllowList clients, AllowList exempt, int queriesPerSecond, int surplusPerSecond) {
    this.clients = clients;
    this.exempt = exempt;
    overUdp = new RateLimit(queriesPerSecond, exempt, nanoTime);
    overTcp = new RateLimit(queriesPerSecond, exempt, nanoTime);
    allowsSurplus = surplusPerSecond > 0;
    surplus = new RateLimit(surplusPerSecond, AllowList.none(), nanoTime);
  }

  boolean allows(InetAddress client) {
    return clients.allows(client);
  }

  /** Tells whether to work on a datagram. */
  boolean admits(InetAddress client) {
    return allows(client) && overUdp.tryTake(client, 1);
  }

  /** Returns the nanoseconds for which a query over TCP must wait, or nothing to refuse it. */
  OptionalLong pace(InetAddress client) {
    return allows(client) ? overTcp.reserve(client, 1, MAX_PACING) : OptionalLong.empty();
  }

  Optional<byte[]> refuseOverTcp(byte[] wire, InetAddress client) {
    boolean allowed = allows(client);
    (allowed ? tooFast : strangers).increment();
    String cause = allowed ? "over the rate limit" : "client not allowed";
    return Query.serve(
        wire, true, query -> query.fail(Rcode.REFUSED, ExtendedErrorCodeOption.PROHIBITED, cause));
  }

  Optional<byte[]> refuseOverUdp(byte[] wire, InetAddress client) {
    boolean allowed = allows(client);
    (allowed ? tooFast : strangers).increment();
    return noLarger(wire, allowed ? TRUNCATE : q -> q.render(q.newReply(Rcode.REFUSED, List.of())));
  }

  /** Returns the reply while the client's network has bytes to spare, or else a truncated one. */
  Optional<byte[]> withinSurplus(byte[] wire, byte[] reply, InetAddress client) {
    int extra = reply.length - wire.length;
    if (extra <= 0
        || exempt.allows(client)
        || (allowsSurplus && surplus.tryTake(network(client), extra))) {
      return Optional.of(reply);
    }
    tooLarge.increment();
    return noLarger(wire, TRUNCATE);
  }

  private static Optional<byte[]> noLarger(byte[] wire, Responder responder) {
    // A compressed question grows when it is echoed.
    return Query.serve(wire, false, responder).filter(reply -> reply.length <= wire.length);
  }

  /** Forged addresses in one /24 or /56 all lead to the same victim's link. */
  private static InetAddress network(InetAddress client) {
    byte[] bytes = client.getAddress();
    int kept = bytes.length == Integer.BYTES ? IPV4_NETWORK_BYTES : IPV6_NETWORK_BYTES;
    Arrays.fill(bytes, kept, bytes.length, (byte) 0);
    try {
      return InetAddress.getByAddress(bytes);
    } catch (UnknownHostException e) {
      throw new IllegalStateException(e);
    }
  }
}
