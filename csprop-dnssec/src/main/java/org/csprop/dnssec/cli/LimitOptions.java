package org.csprop.dnssec.cli;

import org.csprop.cli.config.BadValue;
import org.csprop.cli.service.ServiceOptions;
import org.csprop.dnssec.server.DnsServer;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of a DNS service that is left running. */
final class LimitOptions {
  static final String RATE_HELP =
      "--rate-limit counts queries (default: " + DnsServer.DEFAULT_RATE + ").";

  @Mixin ServiceOptions service;

  @Option(
      names = "--udp-surplus",
      paramLabel = "BYTES",
      description = {
        "How far UDP replies to one network may exceed its queries, in bytes a second"
            + " (default: ${DEFAULT-VALUE}). Past that, clients are sent to TCP."
      })
  int udpSurplus = DnsServer.DEFAULT_UDP_SURPLUS;

  /** Gives a server these limits. */
  DnsServer.Builder on(DnsServer.Builder server) {
    return BadValue.check("--udp-surplus", udpSurplus, server::udpSurplus)
        .allowClients(service.clients())
        .rateExempt(service.exempt())
        .rateLimit(service.rateLimit(DnsServer.DEFAULT_RATE));
  }
}
