package org.csprop.dnssec.gateway.iterate;

import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.csprop.dnssec.gateway.source.ServerHistory;
import org.csprop.dnssec.wire.Records;
import org.jspecify.annotations.Nullable;
import org.xbill.DNS.NSRecord;
import org.xbill.DNS.Name;
import org.xbill.DNS.Record;
import org.xbill.DNS.Type;

/**
 * A zone's name servers, as its parent gave them. Glue serves this delegation alone, and is never
 * an answer.
 */
public final class Delegation {
  private static final int MAX_NAMES = 20;
  static final int MAX_ADDRESSES = 32;
  private static final int MAX_TRIED_BEFORE_SPARES = 4;
  private static final int OVERHEAD = 400;
  private static final int LEAD_OVERHEAD = 160;

  final Name zone;

  /** For how many seconds the parent's word holds. */
  final long ttl;

  /** Whether the parent gave a DS set, so that replies should be signed. */
  final boolean isSigned;

  private final List<Lead> leads;
  private final List<Lead> spares;

  /** A way to reach a server: its address, or else a name to look up. */
  static final class Lead {
    final Name name;
    final @Nullable InetAddress address;

    /** The address that this led to last, by whose history it is ranked. */
    volatile @Nullable InetAddress lastAddress;

    /** Whether this is a name that came with glue, to be looked up in case the glue is stale. */
    final boolean isLastResort;

    private Lead(Name name, @Nullable InetAddress address, boolean isLastResort) {
      this.isLastResort = isLastResort;
      this.name = name;
      this.address = address;
      lastAddress = address;
    }
  }

  private Delegation(Name zone, long ttl, boolean isSigned, List<Lead> leads, List<Lead> spares) {
    this.isSigned = isSigned;
    this.zone = zone;
    this.ttl = ttl;
    this.leads = List.copyOf(leads);
    this.spares = spares;
  }

  static Delegation ofRoot(List<InetAddress> hints) {
    return new Delegation(Name.root, 0, false, leads(Name.root, hints), List.of());
  }

  /** Reads a zone's NS set, and takes from {@code offered} the addresses of the names in it. */
  static Delegation of(
      Name zone, List<Record> nsSet, List<Record> offered, long maxTtl, boolean isSigned) {
    Set<Name> names = servers(nsSet.stream().limit(MAX_NAMES));
    List<Record> glue =
        offered.stream()
            .filter(record -> names.contains(record.getName()) && address(record).isPresent())
            .limit(MAX_ADDRESSES)
            .collect(Collectors.toList());
    List<Lead> leads = leads(zone, addresses(glue.stream()));
    Set<Name> glued = glue.stream().map(Record::getName).collect(Collectors.toSet());
    // Only the zone itself could tell the address of a name inside it.
    names.stream()
        .filter(name -> !name.subdomain(zone))
        .forEach(name -> leads.add(new Lead(name, null, glued.contains(name))));
    long ttl =
        Stream.concat(nsSet.stream(), glue.stream())
            .mapToLong(Record::getTTL)
            .reduce(maxTtl, Math::min);
    return new Delegation(zone, ttl, isSigned, leads, List.of());
  }

  /** Returns this with other servers to fall back on. */
  Delegation backedBy(Delegation other) {
    return new Delegation(zone, ttl, isSigned, leads, other.leads);
  }

  Delegation keptAtMost(long seconds) {
    return new Delegation(zone, Math.min(ttl, seconds), isSigned, leads, spares);
  }

  /** Returns the leads from the best. Among equals, addresses go before names, each at random. */
  List<Lead> order(ToIntFunction<InetAddress> rank) {
    List<Lead> order = new ArrayList<>();
    ranked(leads, rank)
        .limit(spares.isEmpty() ? Long.MAX_VALUE : MAX_TRIED_BEFORE_SPARES)
        .forEach(order::add);
    ranked(spares, rank).forEach(order::add);
    return order;
  }

  private static Stream<Lead> ranked(List<Lead> leads, ToIntFunction<InetAddress> rank) {
    ToIntFunction<Lead> rankOfLead =
        lead -> {
          InetAddress address = lead.lastAddress;
          if (address != null) {
            return rank.applyAsInt(address);
          }
          return lead.isLastResort ? Integer.MAX_VALUE : ServerHistory.UNKNOWN_RANK;
        };
    return ServerHistory.ranked(shuffled(leads), rankOfLead).stream();
  }

  /** Returns the most bytes that this takes in a cache. */
  int weight() {
    return OVERHEAD
        + zone.length()
        + leads.stream().mapToInt(lead -> LEAD_OVERHEAD + lead.name.length()).sum();
  }

  /** Returns the names that the NS records among these point to. */
  public static Set<Name> servers(Stream<Record> records) {
    return records
        .filter(NSRecord.class::isInstance)
        .map(record -> ((NSRecord) record).getTarget())
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }

  /** Returns what the well-formed A and AAAA records among these hold. */
  public static List<InetAddress> addresses(Stream<Record> records) {
    return records.flatMap(r -> address(r).stream()).distinct().collect(Collectors.toList());
  }

  private static Optional<InetAddress> address(Record record) {
    if (record.getType() != Type.A && record.getType() != Type.AAAA) {
      return Optional.empty();
    }
    try {
      // This turns an IPv4-mapped address into the IPv4 address that it would reach.
      return Optional.of(InetAddress.getByAddress(Records.rdata(record)));
    } catch (UnknownHostException wrongLength) {
      return Optional.empty();
    }
  }

  private static List<Lead> leads(Name zone, List<InetAddress> addresses) {
    return addresses.stream()
        .map(address -> new Lead(zone, address, false))
        .collect(Collectors.toCollection(ArrayList::new));
  }

  /** The families take turns, since a host may have only one. */
  private static List<Lead> shuffled(List<Lead> leads) {
    List<Lead> ipv4 = new ArrayList<>();
    List<Lead> ipv6 = new ArrayList<>();
    List<Lead> names = new ArrayList<>();
    for (Lead lead : leads) {
      (lead.address == null ? names : lead.address instanceof Inet4Address ? ipv4 : ipv6).add(lead);
    }
    Stream.of(ipv4, ipv6, names).forEach(Collections::shuffle);
    List<Lead> order = new ArrayList<>();
    for (int i = 0; i < Math.max(ipv4.size(), ipv6.size()); i++) {
      ipv4.stream().skip(i).findFirst().ifPresent(order::add);
      ipv6.stream().skip(i).findFirst().ifPresent(order::add);
    }
    order.addAll(names);
    return order;
  }
}
