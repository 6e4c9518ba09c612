package example;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import org.csprop.dnssec.device.LookupResult;
import org.csprop.dnssec.device.Status;
import org.csprop.dnssec.device.TrustAnchors;
import org.csprop.dnssec.device.Validator;
import org.xbill.DNS.Type;

/** Validates a name through a gateway on this machine. */
public final class Lookup {
  private Lookup() {}

  /** Takes the gateway's port, a file of trust anchors and the name. */
  public static void main(String[] args) throws IOException {
    InetSocketAddress gateway = new InetSocketAddress("127.0.0.1", Integer.parseInt(args[0]));
    TrustAnchors anchors = TrustAnchors.read(Path.of(args[1]));
    try (Validator validator = Validator.through(gateway).anchors(anchors).build()) {
      LookupResult result = validator.lookup(args[2], Type.A);
      if (result.status() != Status.SECURE) {
        throw new IOException(result.status() + ": " + result.reason().orElseThrow());
      }
      result.answers().forEach(System.out::println);
    }
  }
}
