package org.csprop.dnssec.cli;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicReference;
import org.csprop.cli.config.BadValue;
import org.csprop.cli.service.AllowOption;
import org.csprop.cli.service.AnnounceOption;
import org.csprop.cli.service.Reloader;
import org.csprop.cli.service.Serving;
import org.csprop.dnssec.gateway.Gateway;
import org.csprop.dnssec.gateway.RootHints;
import org.csprop.dnssec.server.DnsServer;
import org.csprop.dnssec.transport.Transports;
import org.csprop.dnssec.wire.Responder;
import org.csprop.dnssec.wire.Transport;
import org.csprop.ops.Addresses;
import org.csprop.ops.DnsSd;
import org.csprop.ops.LastingMeters;
import org.csprop.ops.Meters;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "serve",
    description = {
      "Resolves DNS queries, and adds chains and proofs for devices that ask.",
      LimitOptions.RATE_HELP
    },
    sortOptions = false,
    footer = {
      "%nExamples:",
      "  java -jar csprop-resolver.jar serve --listen '[::]:53' --upstream 9.9.9.9:53 \\",
      "      --allow 192.168.1.0/24",
      "  java -jar csprop-resolver.jar serve --root-hints /usr/share/dns/root.hints"
    })
final class ServeCommand implements Callable<Integer> {
  private static final Duration UPSTREAM_TIMEOUT = Duration.ofSeconds(9);
  private static final long MIB = 1 << 20;

  @Spec CommandSpec spec;
  @Mixin ListenOption listen;

  @ArgGroup(validate = false)
  Source source = new Source();

  @Option(
      names = "--allow-authority",
      paramLabel = "CIDR",
      arity = "1..*",
      split = ",",
      description = {
        "With --root-hints, also follow referrals into these networks",
        "(default: public addresses, and those of the hints' own kind)."
      })
  List<String> allowedAuthorities = new ArrayList<>();

  @Option(
      names = "--authority-port",
      paramLabel = "PORT",
      description = "With --root-hints, the port of every name server (default: 53).")
  @Nullable Integer authorityPort;

  @Option(
      names = "--no-qname-minimisation",
      description = "With --root-hints, show every name server the whole name.")
  boolean wholeNames;

  @Option(
      names = "--answer-cache",
      paramLabel = "MIB",
      description = "Memory for answers; 0 is off (default: ${DEFAULT-VALUE}).")
  int answerCache = 16;

  @Option(
      names = "--proof-cache",
      paramLabel = "MIB",
      description = "Memory for proofs; 0 is off (default: ${DEFAULT-VALUE}).")
  int proofCache = 16;

  @Option(
      names = "--reply-cache",
      paramLabel = "MIB",
      description = "Memory for finished replies; 0 is off (default: ${DEFAULT-VALUE}).")
  int replyCache = 16;

  @Option(names = "--no-cache", description = "Switch those three caches off.")
  boolean noCache;

  @Mixin LimitOptions limits;
  @Mixin AnnounceOption announce;

  /** Where answers come from. As a group, the command line's choice replaces a config file's. */
  static final class Source {
    @Option(
        names = "--upstream",
        paramLabel = "HOST:PORT",
        arity = "1..*",
        description = "A recursive resolver. With several, the next takes over when one fails.")
    List<String> upstreams = new ArrayList<>();

    @Option(
        names = "--root-hints",
        paramLabel = "FILE",
        description = "Use no upstream: iterate from the root servers in this named.root file.")
    @Nullable Path rootHints;
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    Meters meters = new LastingMeters(limits.service.meters());
    AtomicReference<Gateway> current =
        new AtomicReference<>(gateway(listen).meters(meters).build());
    Responder responder = query -> Objects.requireNonNull(current.get()).respond(query);
    try (DnsServer server = server(responder).meters(meters).build()) {
      Serving serving = listen.bind(server);
      announce.start(serving, DnsSd.Service.DNS);
      Reloader.Target<ServeCommand> reload =
          next -> {
            DnsServer.Builder limited = next.server(responder);
            current.set(next.gateway(listen).meters(meters).build());
            server.reconfigure(limited);
          };
      new Reloader<>(spec.commandLine(), ServeCommand.class, reload).install();
      return limits.service.run(
          spec.commandLine(), serving, () -> Objects.requireNonNull(current.get()).trouble());
    }
  }

  /** Reads the gateway's options, for a server that listens there. */
  private Gateway.Builder gateway(ListenOption own) {
    Gateway.Builder builder =
        source.rootHints == null ? forwarding(own) : iterating(source.rootHints, own);
    BadValue.check("--answer-cache", noCache ? 0 : answerCache * MIB, builder::answerCacheBytes);
    BadValue.check("--proof-cache", noCache ? 0 : proofCache * MIB, builder::proofCacheBytes);
    return builder;
  }

  private DnsServer.Builder server(Responder responder) {
    DnsServer.Builder server = limits.on(DnsServer.builder(responder).threads(Gateway.THREADS));
    return BadValue.check("--reply-cache", noCache ? 0 : replyCache * MIB, server::replyCacheBytes);
  }

  private Gateway.Builder forwarding(ListenOption own) {
    if (source.upstreams.isEmpty()) {
      throw new IllegalArgumentException(
          "name a resolver with --upstream HOST:PORT, or the root servers with --root-hints FILE");
    }
    if (authorityPort != null || !allowedAuthorities.isEmpty()) {
      throw new BadValue(
          authorityPort != null ? "--authority-port" : "--allow-authority",
          "--authority-port and --allow-authority go with --root-hints, not with --upstream");
    }
    if (wholeNames) {
      throw new BadValue(
          "--no-qname-minimisation",
          "--no-qname-minimisation goes with --root-hints, not with --upstream");
    }
    List<Transport> transports = new ArrayList<>();
    for (String upstream : source.upstreams) {
      transports.add(Transports.udpFirst(own.peer("--upstream", upstream), UPSTREAM_TIMEOUT));
    }
    return Gateway.forwardingTo(transports);
  }

  private Gateway.Builder iterating(Path file, ListenOption own) {
    if (!source.upstreams.isEmpty()) {
      throw new BadValue("--root-hints", "give --upstream or --root-hints, not both");
    }
    // In a group that it does not validate, picocli lets a second value replace the first.
    if (spec.findOption("--root-hints").originalStringValues().size() > 1) {
      throw new IllegalArgumentException("--root-hints should be specified only once");
    }
    RootHints hints = BadValue.check("--root-hints", file, RootHints::read);
    int port = authorityPort == null ? ListenOption.DNS_PORT : authorityPort;
    List<String> networks = AllowOption.checked("--allow-authority", allowedAuthorities);
    Gateway.Builder builder =
        BadValue.check("--authority-port", port, at -> Gateway.iteratingFrom(hints, at, networks));
    for (InetAddress address : hints.addresses()) {
      InetSocketAddress root = new InetSocketAddress(address, port);
      if (own.addresses().contains(root)) {
        throw new BadValue(
            "--root-hints",
            file + " names " + Addresses.format(root) + ", this server itself; change --listen");
      }
    }
    return builder.minimiseNames(!wholeNames);
  }
}
