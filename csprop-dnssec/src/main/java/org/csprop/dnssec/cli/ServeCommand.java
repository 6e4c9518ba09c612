package org.csprop.dnssec.cli;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.csprop.dnssec.gateway.Gateway;
import org.csprop.dnssec.wire.Transport;
import org.csprop.dnssec.wire.Transports;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "serve",
    description = "Forwards DNS queries, and adds chains and proofs for devices that ask.",
    footer = {
      "%nExample:",
      "  java -jar csprop-resolver.jar serve --listen [::]:53 --upstream 9.9.9.9:53 \\",
      "      --allow 192.168.1.0/24"
    })
final class ServeCommand implements Callable<Integer> {
  private static final Duration UPSTREAM_TIMEOUT = Duration.ofSeconds(3);
  private static final long MIB = 1 << 20;

  @Spec CommandSpec spec;
  @Mixin ListenOptions listen;

  @Option(
      names = "--upstream",
      paramLabel = "HOST:PORT",
      required = true,
      arity = "1..*",
      description = "A recursive resolver. With several, the next takes over when one fails.")
  List<String> upstreams;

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

  @Option(names = "--no-cache", description = "Switch both caches off.")
  boolean noCache;

  @Override
  public Integer call() throws IOException, InterruptedException {
    List<Transport> transports = new ArrayList<>();
    for (String upstream : upstreams) {
      transports.add(Transports.udpFirst(listen.upstream(upstream), UPSTREAM_TIMEOUT));
    }
    Gateway gateway =
        Gateway.forwardingTo(transports)
            .answerCacheBytes(noCache ? 0 : answerCache * MIB)
            .proofCacheBytes(noCache ? 0 : proofCache * MIB)
            .build();
    return listen.serve(spec.commandLine(), gateway, () -> {});
  }
}
