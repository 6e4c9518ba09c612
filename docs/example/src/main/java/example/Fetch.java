package example;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import javax.net.ssl.HttpsURLConnection;
import org.csprop.tls.device.PropagatingSocketFactory;

/** Fetches a page by TLS, with proofs from a gateway on this machine. */
public final class Fetch {
  private Fetch() {}

  /** Takes the gateway's port, a file of trusted roots and the URL. */
  public static void main(String[] args) throws IOException, GeneralSecurityException {
    InetSocketAddress gateway = new InetSocketAddress("127.0.0.1", Integer.parseInt(args[0]));
    try (PropagatingSocketFactory factory =
        PropagatingSocketFactory.through(gateway).trust(Path.of(args[1])).requireProofs().build()) {
      var connection = (HttpsURLConnection) URI.create(args[2]).toURL().openConnection();
      connection.setSSLSocketFactory(factory);
      connection.getInputStream().transferTo(System.out);
    }
  }
}
