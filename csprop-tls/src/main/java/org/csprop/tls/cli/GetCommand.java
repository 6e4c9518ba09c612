package org.csprop.tls.cli;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.csprop.cli.config.BadValue;
import org.csprop.tls.device.HandshakeReport;
import org.csprop.tls.device.PropagatingSocketFactory;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "get",
    description = "Fetches an https URL, with signatures proven by a gateway.",
    exitCodeListHeading = "%nExit codes, as curl's:%n",
    exitCodeList = {
      " 0:A reply came, whatever its HTTP status",
      " 2:A mistake in the command",
      " 6:The host was not found",
      " 7:No connection to the origin or the relay",
      "18:The body was cut short",
      "23:The body could not be written",
      "28:Timed out",
      "35:The handshake failed, or a required proof did",
      "52:The reply was empty",
      "56:The reply is malformed, or ended with no close_notify",
      "60:The origin's certificate is not trusted, or is revoked"
    },
    footer = {
      "%nExample:",
      "  java -jar csprop-tls.jar get https://example.com/ --gateway 192.168.1.1:4433"
    })
final class GetCommand implements Callable<Integer> {
  @Spec CommandSpec spec;
  @Mixin TrustOptions trust;
  @Mixin ClientKeyOptions clientKey;

  @Parameters(
      paramLabel = "URL",
      description = "What to fetch. A user:password@ in it is sent. Redirects are not followed.")
  String url;

  @Option(names = "--relay", description = "Have the gateway carry the TLS bytes too.")
  boolean relay;

  @Option(names = "--tls", paramLabel = "1.2|1.3", description = "Offer only this version.")
  @Nullable String version;

  @Option(
      names = "--rsa-key-exchange",
      description = "Offer only TLS 1.2's RSA key exchange, which has no forward secrecy.")
  boolean rsaKeyExchange;

  @Option(
      names = "--timeout",
      paramLabel = "SECONDS",
      description = "How long to wait to connect, and for each read (default: ${DEFAULT-VALUE}).")
  int timeout = 30;

  @Option(names = "--json", description = "Print how the handshake was checked, not the body.")
  boolean json;

  @Override
  public Integer call() throws IOException, GeneralSecurityException, InterruptedException {
    Download download = new Download(url, Duration.ofSeconds(timeout));
    List<HandshakeReport> reports = new ArrayList<>();
    try (PropagatingSocketFactory factory = factory().onHandshake(reports::add).build()) {
      // The body is bytes, which picocli's writer would mangle.
      PrintStream body =
          json
              ? new PrintStream(OutputStream.nullOutputStream(), false, StandardCharsets.UTF_8)
              : System.out;
      int status = download.run(factory, body);
      if (json) {
        JsonObject out = new JsonObject();
        out.addProperty("status", status);
        spec.commandLine().getOut().println(ReportJson.add(out, reports.get(reports.size() - 1)));
      }
      return 0;
    } catch (TransferFailure e) {
      return e.report(spec);
    }
  }

  private PropagatingSocketFactory.Builder factory() throws IOException, InterruptedException {
    PropagatingSocketFactory.Builder builder = trust.throughGateways();
    if (relay) {
      builder.relay();
    }
    if (version != null) {
      if (!version.matches("1\\.[23]")) {
        throw new BadValue("--tls", "--tls takes 1.2 or 1.3, not '" + version + "'");
      }
      builder.protocols("TLSv" + version);
    }
    if (rsaKeyExchange) {
      builder.rsaKeyExchange();
    }
    clientKey.addTo(builder);
    return builder;
  }
}
