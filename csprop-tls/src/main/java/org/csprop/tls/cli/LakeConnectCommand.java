package org.csprop.tls.cli;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.csprop.cli.config.BadValue;
import org.csprop.lake.Connection;
import org.csprop.lake.LakeClient;
import org.csprop.lake.LakeException;
import org.csprop.ops.Addresses;
import org.csprop.tls.device.HandshakeReport;
import org.csprop.tls.device.PropagatingSocketFactory;
import org.csprop.tls.pki.Credentials;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "connect",
    description = "Joins stdin and stdout to a LAKE server, until the server ends its stream.",
    exitCodeListHeading = "%nExit codes, as curl's:%n",
    exitCodeList = {
      " 0:The server ended its stream",
      " 2:A mistake in the command",
      " 6:The host was not found",
      " 7:No connection",
      "23:The stream could not be written",
      "28:Timed out",
      "35:The handshake failed or was refused",
      "56:The stream was cut or changed",
      "60:The server's certificate is not trusted"
    },
    footer = {
      "%nExample:",
      "  echo hello | java -jar csprop-tls.jar lake connect localhost:4434 \\",
      "    --cacert ca.pem"
    })
final class LakeConnectCommand implements Callable<Integer> {
  /** The server's port when an address names none. */
  static final int PORT = 4434;

  @Spec CommandSpec spec;
  @Mixin TrustOptions trust;

  @Parameters(paramLabel = "HOST[:PORT]", description = "The server (default port: " + PORT + ").")
  String server;

  @Option(
      names = "--name",
      paramLabel = "NAME",
      description = "The name that its certificate must hold (default: HOST).")
  @Nullable String name;

  @Option(
      names = "--allow-tls",
      description = "Fall back to TLS if the server has no LAKE, or no keys.")
  boolean allowTls;

  @Option(
      names = "--key",
      paramLabel = "FILE",
      description = "Use this RSA key, not a new one. That gives up forward secrecy.")
  @Nullable Path key;

  @Option(
      names = "--max-difficulty",
      paramLabel = "BITS",
      description = "The hardest puzzle to solve (default: ${DEFAULT-VALUE}).")
  int maxDifficulty = LakeClient.DEFAULT_MAX_DIFFICULTY;

  @Option(
      names = "--timeout",
      paramLabel = "SECONDS",
      description = "How long the handshake may take (default: ${DEFAULT-VALUE}).")
  int timeout = 30;

  @Option(names = "--json", description = "Print how the handshake was checked, and hang up.")
  boolean json;

  @Override
  public Integer call() throws IOException, GeneralSecurityException, InterruptedException {
    InetSocketAddress address = Addresses.parseUnresolved(server, PORT);
    List<HandshakeReport> reports = new ArrayList<>();
    PropagatingSocketFactory.Builder builder =
        trust.hasGateway() ? trust.throughGateways() : trust.alone();
    try (PropagatingSocketFactory factory = builder.onHandshake(reports::add).build();
        Connection connection = connect(client(factory), address)) {
      if (json) {
        connection.output().close();
        spec.commandLine().getOut().println(ReportJson.add(new JsonObject(), reports.get(0)));
      } else {
        pipe(connection);
      }
      return 0;
    } catch (TransferFailure e) {
      return e.report(spec);
    }
  }

  private LakeClient client(PropagatingSocketFactory factory) throws IOException {
    LakeClient.Builder builder = LakeClient.trusting(factory).keyLifetime(Duration.ZERO);
    BadValue.check("--max-difficulty", maxDifficulty, builder::maxDifficulty);
    BadValue.check("--timeout", Duration.ofSeconds(timeout), builder::timeout);
    if (key != null) {
      builder.key(BadValue.check("--key", key, Credentials::privateKey));
    }
    return (allowTls ? builder.allowTls() : builder).build();
  }

  private Connection connect(LakeClient client, InetSocketAddress address) throws TransferFailure {
    String host = address.getHostString();
    try {
      return client.connect(
          name != null ? name : host, new InetSocketAddress(host, address.getPort()));
    } catch (IOException e) {
      boolean tlsMayDo =
          e instanceof LakeException
              && ((LakeException) e).reason() == LakeException.Reason.NOT_LAKE;
      throw TransferFailure.of(
          server,
          tlsMayDo ? new IOException(e.getMessage() + "; see --allow-tls") : e,
          TransferFailure.HANDSHAKE);
    }
  }

  /** The streams are bytes, which picocli's writer would mangle. */
  private void pipe(Connection connection) throws TransferFailure {
    Thread upload = new Thread(() -> upload(connection));
    upload.setDaemon(true);
    upload.start();
    try {
      Streams.copy(connection.input(), System.out);
    } catch (IOException e) {
      throw TransferFailure.of(server, e, TransferFailure.STREAM);
    }
  }

  /** A server that has stopped reading may still have something to say, so only stdin cuts. */
  private static void upload(Connection connection) {
    byte[] buffer = new byte[Streams.BUFFER];
    boolean isReading = true;
    try {
      for (int size; (size = System.in.read(buffer)) >= 0; isReading = true) {
        isReading = false;
        connection.output().write(buffer, 0, size);
      }
      isReading = false;
      connection.output().close();
    } catch (IOException e) {
      if (isReading) {
        connection.close();
      }
    }
  }
}
