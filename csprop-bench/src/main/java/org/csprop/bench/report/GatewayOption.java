package org.csprop.bench.report;

import java.io.IOException;
import java.net.Socket;
import java.util.Optional;
import org.csprop.bench.rig.Ports;
import org.csprop.ops.Addresses;
import org.csprop.ops.Printable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The {@code --gateway} option of the commands that measure. */
final class GatewayOption {
  private static final int CONNECT_MILLIS = 5000;

  @Option(
      names = "--gateway",
      paramLabel = "HOST[:PORT]",
      description = "Use 'csprop-bench.jar gateway' on another host, not one on this machine.")
  @Nullable String address;

  static Ports parse(String text) {
    return new Ports(Addresses.parse(text, Ports.DEFAULT));
  }

  /** Returns the gateway that was named, once it has answered. */
  Optional<Ports> reach() throws IOException {
    if (address == null) {
      return Optional.empty();
    }
    Ports ports = parse(address);
    try (Socket socket = new Socket()) {
      socket.connect(ports.tlsGateway(), CONNECT_MILLIS);
    } catch (IOException e) {
      throw new IOException(
          String.format(
              "no gateway at %s (%s); run 'csprop-bench.jar gateway' there, and open its %d ports",
              ports, Printable.of(e), Ports.COUNT),
          e);
    }
    return Optional.of(ports);
  }
}
