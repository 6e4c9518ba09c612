package org.csprop.tls.cli;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.csprop.cli.config.BadValue;
import org.csprop.cli.service.ServiceOptions;
import org.csprop.cli.service.Serving;
import org.csprop.lake.Handler;
import org.csprop.lake.LakeServer;
import org.csprop.lake.Pool;
import org.csprop.lake.Stock;
import org.csprop.ops.Addresses;
import org.csprop.ops.Printable;
import org.csprop.tls.pki.Credentials;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "serve",
    description = {
      "Serves LAKE, and TLS on the same port. It forwards each stream, or echoes it.",
      "--rate-limit counts connections (default: " + LakeServer.DEFAULT_RATE_LIMIT + ")."
    },
    footer = {
      "%nExample:",
      "  java -jar csprop-tls.jar lake serve --pool pool --forward 127.0.0.1:8080 \\",
      "    --tls-cert tls.pem --tls-key tls.key"
    })
final class LakeServeCommand implements Callable<Integer> {
  @Spec CommandSpec spec;
  @Mixin ServiceOptions service;

  @Option(
      names = "--pool",
      required = true,
      paramLabel = "DIR",
      description = "The pool that lake generate fills. It may be filled meanwhile.")
  Path directory;

  @Option(
      names = "--listen",
      paramLabel = "HOST:PORT",
      defaultValue = "127.0.0.1:" + LakeConnectCommand.PORT,
      description = "Serve here (default: ${DEFAULT-VALUE}). May be repeated.")
  List<String> listen = new ArrayList<>();

  @Option(
      names = "--forward",
      paramLabel = "HOST:PORT",
      description = "Join each client to this plain TCP service (default: echo).")
  @Nullable String backend;

  @Option(
      names = "--tls-cert",
      paramLabel = "FILE",
      description = "Serve TLS too, with this chain.")
  @Nullable Path certificate;

  @Option(
      names = "--tls-key",
      paramLabel = "FILE",
      description = "Its key, which is not LAKE's (default: the one in --tls-cert).")
  @Nullable Path key;

  @Option(
      names = "--calm-rate",
      paramLabel = "N",
      description = "Handshakes a second before puzzles start (default: ${DEFAULT-VALUE}).")
  int calmRate = LakeServer.DEFAULT_CALM_RATE;

  @Option(
      names = "--min-difficulty",
      paramLabel = "BITS",
      description = "The puzzle when calm; 0 is none (default: ${DEFAULT-VALUE}).")
  int minDifficulty;

  @Option(
      names = "--max-difficulty",
      paramLabel = "BITS",
      description = "The hardest puzzle (default: ${DEFAULT-VALUE}).")
  int maxDifficulty = LakeServer.DEFAULT_MAX_DIFFICULTY;

  @Option(
      names = "--max-connections",
      paramLabel = "N",
      description = "Serve this many connections at once (default: ${DEFAULT-VALUE}).")
  int maxConnections = LakeServer.DEFAULT_CONNECTIONS;

  @Option(
      names = "--idle-timeout",
      paramLabel = "SECONDS",
      description = "Close a connection that is silent this long (default: ${DEFAULT-VALUE}).")
  int idleSeconds = LakeServer.DEFAULT_IDLE_SECONDS;

  @Override
  public Integer call() throws IOException, GeneralSecurityException, InterruptedException {
    try (Pool pool = BadValue.check("--pool", directory, Pool::open);
        LakeServer server = server(pool)) {
      checkStock(pool.stock());
      Serving serving = Serving.bind(server, listen, LakeConnectCommand.PORT);
      return service.run(spec.commandLine(), serving, server::trouble);
    }
  }

  /** With TLS to serve, an empty pool must not keep a restarted server down. */
  private void checkStock(Stock stock) {
    LakeStatusCommand.warn(spec, stock);
    if (stock.keys() == 0) {
      String problem = "the pool " + directory + " is empty; add keys with lake generate";
      if (certificate == null) {
        throw new BadValue("--pool", problem);
      }
      spec.commandLine().getErr().println("warning: " + Printable.of(problem));
    }
  }

  private LakeServer server(Pool pool) throws IOException, GeneralSecurityException {
    LakeServer.Builder builder =
        LakeServer.builder(pool, handler())
            .allowClients(service.clients())
            .rateLimit(service.rateLimit(LakeServer.DEFAULT_RATE_LIMIT))
            .rateExempt(service.exempt())
            .meters(service.meters())
            .calmRate(calmRate)
            .difficulty(minDifficulty, maxDifficulty)
            .maxConnections(maxConnections)
            .idleTimeout(Duration.ofSeconds(idleSeconds));
    if (certificate != null) {
      builder.tls(
          BadValue.check("--tls-cert", certificate, Credentials::certificates),
          BadValue.check(
              key != null ? "--tls-key" : "--tls-cert",
              key != null ? key : certificate,
              Credentials::privateKey));
    } else if (key != null) {
      throw new BadValue("--tls-key", "--tls-key needs --tls-cert, the chain that goes with it");
    }
    return builder.build();
  }

  private Handler handler() {
    if (backend == null) {
      return Handler.echo();
    }
    InetSocketAddress address =
        BadValue.check("--forward", backend, text -> Addresses.parse(text, 0));
    if (address.getPort() == 0) {
      throw new BadValue("--forward", "--forward needs a port; write it like 127.0.0.1:8080");
    }
    return Handler.forwardTo(address);
  }
}
