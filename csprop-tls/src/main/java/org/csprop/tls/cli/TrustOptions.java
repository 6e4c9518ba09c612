package org.csprop.tls.cli;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.csprop.cli.config.BadValue;
import org.csprop.cli.config.ConfigOption;
import org.csprop.cli.rsa.DeviceOptions;
import org.csprop.cli.service.DiscoverOption;
import org.csprop.ops.Addresses;
import org.csprop.ops.DnsSd;
import org.csprop.tls.device.PropagatingSocketFactory;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** How a client judges a server: its roots, its check and its gateways. */
final class TrustOptions {
  /** The gateway's port when an address names none. */
  static final int GATEWAY_PORT = 4433;

  @Mixin DeviceOptions device;
  @Mixin DiscoverOption discover;
  @Mixin ConfigOption config;

  @Option(
      names = "--gateway",
      paramLabel = "HOST:PORT",
      description = "Where csprop-tls.jar gateway listens. Repeat it to fail over.")
  List<String> gateways = new ArrayList<>();

  @Option(
      names = "--gateway-timeout",
      paramLabel = "SECONDS",
      description = "How long to wait for proofs, in all (default: ${DEFAULT-VALUE}).")
  int gatewayTimeout = PropagatingSocketFactory.DEFAULT_GATEWAY_SECONDS;

  @Option(
      names = "--cacert",
      paramLabel = "FILE",
      description = "Trust these roots, not the JVM's.")
  @Nullable Path roots;

  @Option(
      names = {"--crlfile", "--crl"},
      paramLabel = "FILE",
      description = "Check revocation. Each CA in the chain then needs a current CRL in this file.")
  @Nullable Path crls;

  boolean hasGateway() {
    return !gateways.isEmpty() || discover.isOn();
  }

  /** Discovering none is no mistake: it is the same as every gateway being down. */
  PropagatingSocketFactory.Builder throughGateways() throws IOException, InterruptedException {
    if (!hasGateway()) {
      throw new IllegalArgumentException("no gateway; add --gateway HOST:PORT or --discover");
    }
    List<InetSocketAddress> addresses =
        new ArrayList<>(
            BadValue.checkEach("--gateway", gateways, text -> Addresses.parse(text, GATEWAY_PORT)));
    addresses.addAll(discover.find(DnsSd.Service.TLS));
    PropagatingSocketFactory.Builder builder =
        PropagatingSocketFactory.through(() -> addresses).checker(device.checker());
    BadValue.check(
        "--gateway-timeout", Duration.ofSeconds(gatewayTimeout), builder::gatewayTimeout);
    return withRoots(device.requiresProofs() ? builder.requireProofs() : builder);
  }

  PropagatingSocketFactory.Builder alone() throws IOException {
    if (device.requiresProofs()) {
      throw new BadValue(
          "--require-proofs", "--require-proofs needs --gateway HOST:PORT or --discover");
    }
    return withRoots(PropagatingSocketFactory.alone());
  }

  private PropagatingSocketFactory.Builder withRoots(PropagatingSocketFactory.Builder builder)
      throws IOException {
    device.time().ifPresent(builder::at);
    if (crls != null) {
      BadValue.check("--crl", crls, builder::crls);
    }
    return roots == null ? builder : BadValue.check("--cacert", roots, builder::trust);
  }
}
