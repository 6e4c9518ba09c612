package org.csprop.tls.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.csprop.cli.config.BadValue;
import org.csprop.cli.service.AllowOption;
import org.csprop.cli.service.AnnounceOption;
import org.csprop.cli.service.Reloader;
import org.csprop.cli.service.ServiceOptions;
import org.csprop.cli.service.Serving;
import org.csprop.ops.DnsSd;
import org.csprop.tls.gateway.GatewayServer;
import org.csprop.tls.pki.Credentials;
import org.csprop.tls.pki.Roots;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "gateway",
    description = {
      "Proves signatures, completes premasters and relays TLS for devices.",
      "--rate-limit counts proofs under RSA-2048 (default: "
          + GatewayServer.DEFAULT_RATE_LIMIT
          + ")."
    },
    footer = {
      "%nExample:",
      "  java -jar csprop-tls.jar gateway --listen '[::]:4433' --allow 192.168.1.0/24"
    })
final class GatewayCommand implements Callable<Integer> {
  @Spec CommandSpec spec;
  @Mixin ServiceOptions service;
  @Mixin AnnounceOption announce;

  @Option(
      names = "--listen",
      paramLabel = "HOST:PORT",
      defaultValue = "127.0.0.1:" + TrustOptions.GATEWAY_PORT,
      description = "Serve here (default: ${DEFAULT-VALUE}). May be repeated.")
  List<String> listen = new ArrayList<>();

  @Option(
      names = "--allow-destination",
      paramLabel = "CIDR",
      arity = "1..*",
      split = ",",
      description = {
        "Relay to exactly these networks (default: every public address).",
        "0.0.0.0/0 and ::/0 cover only public addresses."
      })
  List<String> destinations = new ArrayList<>();

  @Option(
      names = "--cacert",
      paramLabel = "FILE",
      description = "Roots whose signatures a relay proves unasked (default: the JVM's).")
  @Nullable Path roots;

  @Option(
      names = "--max-connections",
      paramLabel = "N",
      description = "Serve this many connections at once (default: ${DEFAULT-VALUE}).")
  int maxConnections = GatewayServer.DEFAULT_CONNECTIONS;

  @Option(
      names = "--idle-timeout",
      paramLabel = "SECONDS",
      description = "Close a connection that is silent this long (default: ${DEFAULT-VALUE}).")
  int idleSeconds = GatewayServer.DEFAULT_IDLE_SECONDS;

  @Override
  public Integer call() throws IOException, GeneralSecurityException, InterruptedException {
    NettyFaults.install();
    try (GatewayServer server = settings().meters(service.meters()).build()) {
      Serving serving = Serving.bind(server, listen, TrustOptions.GATEWAY_PORT);
      announce.start(serving, DnsSd.Service.TLS);
      new Reloader<>(
              spec.commandLine(), GatewayCommand.class, next -> server.reconfigure(next.settings()))
          .install();
      return service.run(spec.commandLine(), serving, Optional::empty);
    }
  }

  private GatewayServer.Builder settings() throws GeneralSecurityException {
    GatewayServer.Builder builder = GatewayServer.builder();
    BadValue.check("--max-connections", maxConnections, builder::maxConnections);
    BadValue.check("--idle-timeout", Duration.ofSeconds(idleSeconds), builder::idleTimeout);
    return builder
        .allowClients(service.clients())
        .rateLimit(service.rateLimit(GatewayServer.DEFAULT_RATE_LIMIT))
        .rateExempt(service.exempt())
        .allowDestinations(AllowOption.checked("--allow-destination", destinations))
        .roots(
            roots == null
                ? Roots.ofJvm()
                : BadValue.check("--cacert", roots, Credentials::certificates));
  }
}
