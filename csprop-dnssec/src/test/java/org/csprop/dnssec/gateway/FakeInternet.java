package org.csprop.dnssec.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.csprop.dnssec.fixture.Dns;
import org.csprop.dnssec.gateway.iterate.AddressPolicy;
import org.csprop.dnssec.gateway.iterate.Authorities;
import org.csprop.dnssec.gateway.iterate.Delegation;
import org.csprop.dnssec.wire.Transport;
import org.xbill.DNS.Address;
import org.xbill.DNS.Flags;
import org.xbill.DNS.Message;
import org.xbill.DNS.Name;
import org.xbill.DNS.Rcode;
import org.xbill.DNS.Record;
import org.xbill.DNS.Section;
import org.xbill.DNS.Type;

/**
 * Authorities in memory, so no address here is ever contacted. It starts with a root, the TLDs
 * {@code test} and {@code example}, and the zones {@code evil.test} and {@code bank.example}.
 */
public final class FakeInternet implements Authorities.Network {
  static final String ROOT = "192.0.2.1";
  static final String TEST = "192.0.2.2";
  static final String EXAMPLE = "192.0.2.3";
  static final String EVIL = "192.0.2.4";
  static final String BANK = "192.0.2.5";
  static final String OWN = "192.0.2.99";

  final AtomicLong time = new AtomicLong();

  /** Each query, as "ADDRESS NAME TYPE". */
  final List<String> asked = new CopyOnWriteArrayList<>();

  private final Map<String, List<Record>> zones = new HashMap<>();
  private final Map<String, Consumer<Message>> edits = new HashMap<>();

  private final Map<String, FakePath> paths = new ConcurrentHashMap<>();

  FakeInternet() {
    serve(ROOT, ".", ". NS root.\nroot. A " + ROOT);
    delegate(ROOT, "test.", TEST);
    delegate(ROOT, "example.", EXAMPLE);
    delegate(TEST, "evil.test.", EVIL);
    delegate(EXAMPLE, "bank.example.", BANK);
  }

  Gateway gateway(String... alsoAllowed) {
    return builder(alsoAllowed).build();
  }

  Gateway.Builder builder(String... alsoAllowed) {
    RootHints hints = new RootHints(List.of(address(ROOT)));
    AddressPolicy policy =
        new AddressPolicy(hints.addresses(), List.of(alsoAllowed), address(OWN)::equals);
    return Gateway.iteratingFrom(hints, policy, this).nanoTime(time::get);
  }

  /** Puts a zone on a server, in place of any other. */
  void serve(String server, String zone, String content) {
    zones.put(server, Dns.records(zone + " SOA ns. a. 1 9 9 9 300\n" + content));
  }

  void add(String server, String records) {
    zones.get(server).addAll(Dns.records(records));
  }

  /** Adds a zone that has a {@code www}, and its glue at the parent. */
  void delegate(String parent, String zone, String server) {
    String type = server.contains(":") ? "AAAA" : "A";
    String cut = "%s NS ns.%s\nns.%s %s %s\n".formatted(zone, zone, zone, type, server);
    add(parent, cut);
    serve(address(server).getHostAddress(), zone, cut + "www." + zone + " A 198.51.100.1");
  }

  /** Makes a server change its replies. */
  void edit(String server, Consumer<Message> edit) {
    edits.put(server, edit);
  }

  void kill(String server) {
    zones.remove(server);
  }

  void pass(long seconds) {
    time.addAndGet(TimeUnit.SECONDS.toNanos(seconds));
  }

  List<String> askedOf(String server) {
    return asked.stream().filter(line -> line.startsWith(server + " ")).toList();
  }

  public static InetAddress address(String literal) {
    try {
      return Address.getByAddress(literal);
    } catch (UnknownHostException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns the way to a server, whose delay and losses a test may set. */
  FakePath path(String server) {
    return paths.computeIfAbsent(server, unused -> new FakePath(time, wire -> reply(server, wire)));
  }

  @Override
  public Transport to(InetAddress address) {
    return path(address.getHostAddress());
  }

  private byte[] reply(String server, byte[] wire) throws IOException {
    Message reply = new Message(wire);
    Record question = reply.getQuestion();
    String flags = reply.getHeader().printFlags();
    assertThat(flags).isIn("", "rd ", "rd cd ");
    String line = server + " " + question.getName() + " " + Type.string(question.getType());
    asked.add(flags.isEmpty() ? line : line + " rd");
    if (!zones.containsKey(server)) {
      throw new IOException("nothing listens on that port");
    }
    reply.getHeader().setFlag(Flags.QR);
    answer(zones.get(server), question, reply);
    edits.getOrDefault(server, unchanged -> {}).accept(reply);
    return reply.toWire();
  }

  private static void answer(List<Record> zone, Record question, Message reply) {
    Name name = question.getName();
    Record soa = zone.get(0);
    List<Record> cut =
        zone.stream()
            .filter(r -> r.getType() == Type.NS && !r.getName().equals(soa.getName()))
            .filter(r -> name.subdomain(r.getName()))
            .filter(r -> question.getType() != Type.DS || !name.equals(r.getName()))
            .toList();
    List<Record> data =
        zone.stream()
            .filter(
                r ->
                    r.getType() == Type.DNAME
                        ? name.subdomain(r.getName())
                        : r.getName().equals(name)
                            && (r.getType() == question.getType() || r.getType() == Type.CNAME))
            .toList();
    if (!name.subdomain(soa.getName())) {
      reply.getHeader().setRcode(Rcode.REFUSED);
    } else if (!cut.isEmpty()) {
      Dns.set(reply, Section.AUTHORITY, cut);
    } else {
      reply.getHeader().setFlag(Flags.AA);
      Dns.set(reply, Section.ANSWER, data);
      Dns.set(reply, Section.AUTHORITY, data.isEmpty() ? List.of(soa) : List.of());
      if (data.isEmpty() && zone.stream().noneMatch(r -> r.getName().subdomain(name))) {
        reply.getHeader().setRcode(Rcode.NXDOMAIN);
      }
    }
    Set<Name> servers = Delegation.servers(Dns.all(reply));
    zone.stream()
        .filter(r -> servers.contains(r.getName()) && r.getType() != Type.NS)
        .forEach(r -> reply.addRecord(r, Section.ADDITIONAL));
  }
}
