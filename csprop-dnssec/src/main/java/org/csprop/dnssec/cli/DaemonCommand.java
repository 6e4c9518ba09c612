package org.csprop.dnssec.cli;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.csprop.cli.config.BadValue;
import org.csprop.cli.service.Reloader;
import org.csprop.cli.service.Serving;
import org.csprop.dnssec.device.anchors.AnchorTracker;
import org.csprop.dnssec.device.daemon.DaemonMaintenance;
import org.csprop.dnssec.device.daemon.Leeway;
import org.csprop.dnssec.device.daemon.LocalResolver;
import org.csprop.dnssec.device.daemon.WaitingLookups;
import org.csprop.dnssec.device.validate.Settings;
import org.csprop.dnssec.server.DnsServer;
import org.csprop.ops.DnsSd;
import org.csprop.ops.LastingMeters;
import org.csprop.ops.Meters;
import org.csprop.ops.loop.EventLoop;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "serve",
    description = {"Validates DNSSEC for every program on this device.", LimitOptions.RATE_HELP},
    sortOptions = false,
    footer = {
      "%nExtended DNS Errors:",
      "  0          the gateway refused or failed, or aliases loop",
      "  3, 19      a stale answer, or a stale NXDOMAIN",
      "  6          bogus, for another reason than these",
      "  7          a signature has expired",
      "  8          a signature is not valid yet; also on answers under --clock-grace",
      "  9, 10, 12  the DNSKEY, the RRSIGs or the denial is missing",
      "  14         the clock is before its floor",
      "  21         the type or class is not served",
      "  23         no gateway answered",
      "  27         the zone asks for too many NSEC3 iterations",
      "Type RRSIG without CD gets NOTIMP, NXNAME FORMERR, and other classes REFUSED.",
      "%nExample:",
      "  java -Xmx32m -jar csprop-validator.jar serve --listen 127.0.0.1:53 \\",
      "      --gateway 192.168.1.1:53 --negative-anchor lan"
    })
final class DaemonCommand implements Callable<Integer> {
  private static final int LOOKUPS_AT_ONCE = 512;

  private static final int MAX_GRACE_SECONDS = 3600;
  private static final int MAX_STALE_SECONDS = 604_800;

  @Spec CommandSpec spec;
  @Mixin ListenOption listen;
  @Mixin ValidatorOptions options;

  @ArgGroup StateOptions state = new StateOptions();

  @Option(
      names = "--clock-grace",
      paramLabel = "SECONDS",
      description =
          "For this long, once, let a clock that is behind yield answers without AD, so that NTP"
              + " can start (default: ${DEFAULT-VALUE}).")
  int clockGrace;

  @Option(
      names = "--timeout",
      paramLabel = "SECONDS",
      description = "How long to wait for a gateway's reply (default: ${DEFAULT-VALUE}).")
  int timeout = 4;

  @Option(
      names = "--cache",
      paramLabel = "MIB",
      description = "Memory for answers; 0 is off (default: ${DEFAULT-VALUE}).")
  int cache = 4;

  @Option(
      names = "--max-stale",
      paramLabel = "SECONDS",
      description =
          "While no gateway answers, give cached answers this long past their TTL, if their"
              + " signatures last; 0 is off (default: ${DEFAULT-VALUE}).")
  int maxStale = 86_400;

  @Mixin LimitOptions limits;

  /** The --resolv-file of the latest configuration. */
  private volatile Optional<ResolvFile> followed = Optional.empty();

  @Override
  public Integer call() throws IOException, InterruptedException {
    try (DnsSd.Discovery found = options.discover.start(DnsSd.Service.DNS, listen.addresses())) {
      return serve(found, configure(found, this));
    }
  }

  private int serve(DnsSd.Discovery found, Configuration first)
      throws IOException, InterruptedException {
    Meters meters = new LastingMeters(limits.service.meters());
    EventLoop loop = new EventLoop();
    LocalResolver resolver =
        new LocalResolver(first.device, new WaitingLookups(loop), first.leeway, meters);
    DnsServer.Builder settings = server(DnsServer.on(loop, resolver, LOOKUPS_AT_ONCE));
    // The stored anchors take over before anything listens, or a revoked key would count again.
    try (AnchorTracker managed = state.open(first.device.anchors, options.device.time().isEmpty());
        DnsServer server = settings.meters(meters).build();
        DaemonMaintenance upkeep =
            new DaemonMaintenance(resolver, managed, server::forgetReplies)) {
      Serving serving = listen.bind(server);
      String help = "1 if the last refresh of the anchors failed; the log says why.";
      meters.gauge("anchor_trouble", help, () -> managed.trouble().isPresent() ? 1 : 0);
      followed = first.file;
      upkeep.start(server::staleReplies, () -> followed.ifPresent(ResolvFile::read));
      Reloader.Target<DaemonCommand> reload =
          next -> {
            Configuration changed = next.configure(found, this);
            DnsServer.Builder limited = next.server(DnsServer.on(loop, resolver, LOOKUPS_AT_ONCE));
            upkeep.reconfigure(changed.device, changed.leeway);
            followed = changed.file;
            server.reconfigure(limited);
          };
      new Reloader<>(spec.commandLine(), DaemonCommand.class, reload).install();
      return limits.service.run(spec.commandLine(), serving, upkeep::trouble);
    }
  }

  /** Reads every option that a reload can change, for the daemon that is running. */
  private Configuration configure(DnsSd.Discovery found, DaemonCommand running) {
    checkOptions(running);
    List<InetSocketAddress> named =
        options.gateways.stream()
            .map(text -> running.listen.peer("--gateway", text))
            .collect(Collectors.toUnmodifiableList());
    Logger log = LoggerFactory.getLogger(DaemonCommand.class);
    Optional<ResolvFile> file = options.resolvFile(running.listen.addresses(), log::info);
    file.ifPresent(next -> running.followed.ifPresent(next::carryOn));
    Supplier<List<InetSocketAddress>> all =
        () -> join(join(named, file.map(ResolvFile::gateways).orElse(List.of())), found.get());
    return new Configuration(
        options.validator(all, timeout, options.anchors()).settings(),
        new Leeway(Duration.ofSeconds(clockGrace), Duration.ofSeconds(maxStale)),
        file);
  }

  private DnsServer.Builder server(DnsServer.Builder server) {
    return BadValue.check("--cache", (long) cache << 20, limits.on(server)::replyCacheBytes);
  }

  private void checkOptions(DaemonCommand running) {
    if (options.gateways.isEmpty()
        && options.resolvFile == null
        && !running.options.discover.isOn()) {
      throw new IllegalArgumentException(
          "give --gateway HOST:PORT, --resolv-file FILE or --discover");
    }
    if (clockGrace < 0 || clockGrace > MAX_GRACE_SECONDS) {
      throw new BadValue("--clock-grace", "--clock-grace must be from 0 to " + MAX_GRACE_SECONDS);
    }
    if (maxStale < 0 || maxStale > MAX_STALE_SECONDS) {
      throw new BadValue("--max-stale", "--max-stale must be from 0 to " + MAX_STALE_SECONDS);
    }
    if (!options.device.time().equals(running.options.device.time())) {
      throw new BadValue("--time", "a change of --time needs a restart");
    }
  }

  private static List<InetSocketAddress> join(
      List<InetSocketAddress> first, List<InetSocketAddress> more) {
    if (first.isEmpty() || more.isEmpty()) {
      return first.isEmpty() ? more : first;
    }
    return Stream.concat(first.stream(), more.stream()).collect(Collectors.toList());
  }

  private static final class Configuration {
    final Settings device;
    final Leeway leeway;
    final Optional<ResolvFile> file;

    Configuration(Settings device, Leeway leeway, Optional<ResolvFile> file) {
      this.device = device;
      this.leeway = leeway;
      this.file = file;
    }
  }
}
