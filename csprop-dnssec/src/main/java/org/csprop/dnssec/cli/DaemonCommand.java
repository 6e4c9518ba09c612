package org.csprop.dnssec.cli;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.csprop.cli.config.BadValue;
import org.csprop.cli.service.Serving;
import org.csprop.dnssec.device.TrustAnchors;
import org.csprop.dnssec.device.Validator;
import org.csprop.dnssec.device.anchors.AnchorTracker;
import org.csprop.dnssec.device.daemon.DaemonMaintenance;
import org.csprop.dnssec.device.daemon.LocalResolver;
import org.csprop.dnssec.device.daemon.WaitingLookups;
import org.csprop.dnssec.device.validate.Settings;
import org.csprop.dnssec.server.DnsServer;
import org.csprop.ops.DnsSd;
import org.csprop.ops.Meters;
import org.csprop.ops.loop.EventLoop;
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
      "%nExample:",
      "  java -Xmx32m -jar csprop-validator.jar serve --listen 127.0.0.1:53 \\",
      "      --gateway 192.168.1.1:53 --negative-anchor lan"
    })
final class DaemonCommand implements Callable<Integer> {
  private static final int LOOKUPS_AT_ONCE = 512;

  private static final int MAX_GRACE_SECONDS = 3600;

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

  @Mixin LimitOptions limits;

  @Override
  public Integer call() throws IOException, InterruptedException {
    checkOptions();
    List<InetSocketAddress> named =
        options.gateways.stream()
            .map(text -> listen.peer("--gateway", text))
            .collect(Collectors.toUnmodifiableList());
    TrustAnchors anchors = options.anchors();
    try (DnsSd.Discovery found = options.discover.start(DnsSd.Service.DNS, listen.addresses());
        Validator validator = options.validator(() -> join(named, found.get()), timeout, anchors)) {
      return serve(validator.settings());
    }
  }

  private int serve(Settings device) throws IOException, InterruptedException {
    Meters meters = limits.service.meters();
    EventLoop loop = new EventLoop();
    LocalResolver resolver =
        new LocalResolver(device, new WaitingLookups(loop), Duration.ofSeconds(clockGrace), meters);
    DnsServer.Builder settings =
        BadValue.check(
            "--cache",
            (long) cache << 20,
            limits.on(DnsServer.on(loop, resolver, LOOKUPS_AT_ONCE))::replyCacheBytes);
    // The stored anchors take over before anything listens, or a revoked key would count again.
    try (AnchorTracker managed = state.open(device.anchors, options.device.time().isEmpty());
        DnsServer server = settings.build();
        DaemonMaintenance upkeep =
            new DaemonMaintenance(resolver, managed, server::forgetReplies)) {
      Serving serving = listen.bind(server);
      String help = "1 if the last refresh of the anchors failed; the log says why.";
      meters.gauge("anchor_trouble", help, () -> managed.trouble().isPresent() ? 1 : 0);
      upkeep.start();
      return limits.service.run(spec.commandLine(), serving, upkeep::trouble);
    }
  }

  private void checkOptions() {
    if (options.gateways.isEmpty() && !options.discover.isOn()) {
      throw new IllegalArgumentException("give --gateway HOST:PORT, or --discover");
    }
    if (clockGrace < 0 || clockGrace > MAX_GRACE_SECONDS) {
      throw new BadValue("--clock-grace", "--clock-grace must be from 0 to " + MAX_GRACE_SECONDS);
    }
  }

  private static List<InetSocketAddress> join(
      List<InetSocketAddress> named, List<InetSocketAddress> found) {
    return found.isEmpty()
        ? named
        : Stream.concat(named.stream(), found.stream()).collect(Collectors.toList());
  }
}
