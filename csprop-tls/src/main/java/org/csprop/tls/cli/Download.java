package org.csprop.tls.cli;

import static org.csprop.ops.Addresses.MAX_PORT;

import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.net.Proxy;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.time.Duration;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLSocketFactory;
import org.csprop.cli.config.BadValue;

/** One HTTPS GET, whose failures carry curl's exit codes. */
final class Download {

  private final URL url;
  private final int timeoutMillis;

  Download(String text, Duration timeout) throws IOException {
    if (timeout.toSeconds() < 1) {
      throw new BadValue("--timeout", "--timeout must be at least 1 second");
    }
    timeoutMillis = (int) Math.min(timeout.toMillis(), Integer.MAX_VALUE);
    String problem = "'" + text + "' is not an https URL; write it like https://example.com/";
    URI uri;
    try {
      uri = new URI(new URI(text).toASCIIString());
    } catch (URISyntaxException e) {
      throw new IllegalArgumentException(problem, e);
    }
    if (!"https".equalsIgnoreCase(uri.getScheme()) || uri.getRawAuthority() == null) {
      throw new IllegalArgumentException(problem);
    }
    url = uri.toURL();
    if (url.getHost().isEmpty() || url.getPort() == 0 || url.getPort() > MAX_PORT) {
      throw new IllegalArgumentException(problem);
    }
  }

  /** Streams the body, and returns the HTTP status. */
  int run(SSLSocketFactory factory, PrintStream out) throws IOException, TransferFailure {
    // Without a default, a new connection starts the JDK's own TLS and reads all its roots.
    HttpsURLConnection.setDefaultSSLSocketFactory(factory);
    HttpsURLConnection connection = (HttpsURLConnection) url.openConnection(Proxy.NO_PROXY);
    connection.setSSLSocketFactory(factory);
    connection.setInstanceFollowRedirects(false);
    connection.setConnectTimeout(timeoutMillis);
    connection.setReadTimeout(timeoutMillis);
    connection.setRequestProperty("Accept", "*/*");
    connection.setRequestProperty("Connection", "close");
    try {
      connection.connect();
    } catch (IOException e) {
      throw failure(e, TransferFailure.HANDSHAKE);
    }
    try {
      int status = connection.getResponseCode();
      if (status < 0) {
        throw new IOException("the reply is not HTTP");
      }
      copyBody(connection, status, out);
      return status;
    } catch (IOException e) {
      throw failure(e, TransferFailure.STREAM);
    } finally {
      connection.disconnect();
    }
  }

  private static void copyBody(HttpsURLConnection connection, int status, PrintStream out)
      throws IOException, TransferFailure {
    InputStream body = status < 400 ? connection.getInputStream() : connection.getErrorStream();
    long count = body == null ? 0 : Streams.copy(body, out);
    boolean isCounted =
        status != 204 && status != 304 && connection.getHeaderField("Transfer-Encoding") == null;
    long promised = connection.getContentLengthLong();
    if (isCounted && count < promised) {
      throw new TransferFailure(18, "the body ended after " + count + " of " + promised + " bytes");
    }
  }

  private TransferFailure failure(IOException cause, int otherwise) {
    return TransferFailure.of(url.getAuthority().replaceFirst(".*@", ""), cause, otherwise);
  }
}
