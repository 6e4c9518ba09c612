package org.csprop.tls.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.csprop.ops.Addresses.MAX_PORT;

import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.net.MalformedURLException;
import java.net.Proxy;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLDecoder;
import java.time.Duration;
import java.util.Base64;
import javax.net.ssl.HttpsURLConnection;
import org.csprop.cli.config.BadValue;
import org.csprop.tls.device.PropagatingSocketFactory;
import org.csprop.tls.device.socket.TlsInput;

/** One HTTPS GET, whose failures carry curl's exit codes. */
final class Download {

  private final URL url;
  private final int timeoutMillis;

  Download(String text, Duration timeout) {
    if (timeout.toSeconds() < 1) {
      throw new BadValue("--timeout", "--timeout must be at least 1 second");
    }
    timeoutMillis = (int) Math.min(timeout.toMillis(), Integer.MAX_VALUE);
    // A mistyped URL may hold a password.
    String shown = text.replaceFirst("(?s)^(\\w+:/+)?.*@", "$1");
    String problem = "'" + shown + "' is not an https URL; write it like https://example.com/";
    URI uri;
    try {
      uri = new URI(new URI(text).toASCIIString());
      if (!"https".equalsIgnoreCase(uri.getScheme()) || uri.getRawAuthority() == null) {
        throw new IllegalArgumentException(problem);
      }
      url = uri.toURL();
    } catch (URISyntaxException | MalformedURLException e) {
      throw new IllegalArgumentException(
          shown.equals(text) ? problem : problem + ", and escape a password's signs as in %2F");
    }
    if (url.getHost().isEmpty() || url.getPort() == 0 || url.getPort() > MAX_PORT) {
      throw new IllegalArgumentException(problem);
    }
  }

  /** Streams the body, and returns the HTTP status. */
  int run(PropagatingSocketFactory sockets, PrintStream out) throws IOException, TransferFailure {
    OneConnection factory = new OneConnection(sockets);
    // Without a default, a new connection starts the JDK's own TLS and reads all its roots.
    HttpsURLConnection.setDefaultSSLSocketFactory(factory);
    HttpsURLConnection connection = (HttpsURLConnection) url.openConnection(Proxy.NO_PROXY);
    connection.setSSLSocketFactory(factory);
    connection.setInstanceFollowRedirects(false);
    connection.setConnectTimeout(timeoutMillis);
    connection.setReadTimeout(timeoutMillis);
    connection.setRequestProperty("Accept", "*/*");
    connection.setRequestProperty("Connection", "close");
    if (url.getUserInfo() != null) {
      connection.setRequestProperty("Authorization", basic(url.getUserInfo()));
    }
    try {
      connection.connect();
    } catch (IOException e) {
      throw failure(e, TransferFailure.HANDSHAKE);
    }
    TlsInput input = factory.socket().getInputStream();
    try {
      int status = status(connection, input);
      try {
        copyBody(connection, status, out);
      } catch (IOException e) {
        boolean isFramed =
            connection.getHeaderField("Transfer-Encoding") != null
                || connection.getContentLengthLong() >= 0;
        throw isFramed && input.hasEnded()
            ? failure(new IOException("the body was cut short"), TransferFailure.PARTIAL)
            : failure(e, TransferFailure.STREAM);
      }
      return status;
    } finally {
      connection.disconnect();
    }
  }

  private int status(HttpsURLConnection connection, TlsInput input) throws TransferFailure {
    try {
      int status = connection.getResponseCode();
      if (status < 0) {
        throw new IOException("the reply is not HTTP");
      }
      return status;
    } catch (IOException e) {
      throw input.hasEnded() && !input.hasReadData()
          ? failure(new IOException("the reply is empty"), TransferFailure.EMPTY)
          : failure(input.failure().orElse(e), TransferFailure.STREAM);
    }
  }

  /** The escapes stand for bytes, and a plus sign for itself. */
  private static String basic(String userInfo) {
    String pair = userInfo.contains(":") ? userInfo : userInfo + ":";
    byte[] bytes = URLDecoder.decode(pair.replace("+", "%2B"), ISO_8859_1).getBytes(ISO_8859_1);
    return "Basic " + Base64.getEncoder().encodeToString(bytes);
  }

  private static void copyBody(HttpsURLConnection connection, int status, PrintStream out)
      throws IOException, TransferFailure {
    InputStream body = status < 400 ? connection.getInputStream() : connection.getErrorStream();
    long count = body == null ? 0 : Streams.copy(body, out);
    boolean isCounted =
        status != 204 && status != 304 && connection.getHeaderField("Transfer-Encoding") == null;
    long promised = connection.getContentLengthLong();
    if (isCounted && count < promised) {
      throw new TransferFailure(
          TransferFailure.PARTIAL, "the body ended after " + count + " of " + promised + " bytes");
    }
  }

  private TransferFailure failure(IOException cause, int otherwise) {
    return TransferFailure.of(url.getAuthority().replaceFirst(".*@", ""), cause, otherwise);
  }
}
