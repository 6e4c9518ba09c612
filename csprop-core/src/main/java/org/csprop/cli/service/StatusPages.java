package org.csprop.cli.service;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.csprop.ops.Faults;
import org.csprop.ops.Printable;

/** The HTTP responses of /metrics and /health. */
final class StatusPages {
  static final int MAX_LINE_BYTES = 1024;
  private static final Pattern REQUEST_LINE =
      Pattern.compile("(\\S++) ([^?\\s]++)\\S*+ HTTP/1\\.\\d\r?");
  private static final String OK = "200 OK";

  private final PrometheusMeters meters;
  private final Supplier<Optional<String>> trouble;

  StatusPages(PrometheusMeters meters, Supplier<Optional<String>> trouble) {
    this.meters = meters;
    this.trouble = trouble;
  }

  /** Returns the whole response to a request that starts with this line. */
  ByteBuffer answer(String line) {
    Matcher request = REQUEST_LINE.matcher(line);
    if (line.length() > MAX_LINE_BYTES || !request.matches()) {
      return text("400 Bad Request", "malformed or oversized request", true);
    }
    boolean withBody = request.group(1).equals("GET");
    if (!withBody && !request.group(1).equals("HEAD")) {
      return text("405 Method Not Allowed", "use GET", true);
    }
    try {
      return page(request.group(2), withBody);
    } catch (IOException | RuntimeException e) {
      Faults.escalate(e);
      return text("500 Internal Server Error", Printable.of(e), withBody);
    }
  }

  private ByteBuffer page(String path, boolean withBody) throws IOException {
    switch (path) {
      case "/metrics":
        return response(OK, PrometheusMeters.CONTENT_TYPE, meters.scrape(), withBody);
      case "/health":
        return trouble
            .get()
            .map(why -> text("503 Service Unavailable", Printable.of(why), withBody))
            .orElseGet(() -> text(OK, "ok", withBody));
      default:
        return text("404 Not Found", "try /metrics or /health", withBody);
    }
  }

  private static ByteBuffer text(String status, String line, boolean withBody) {
    return response(status, "text/plain; charset=utf-8", (line + "\n").getBytes(UTF_8), withBody);
  }

  private static ByteBuffer response(String status, String type, byte[] body, boolean withBody) {
    byte[] head =
        String.join(
                "\r\n",
                "HTTP/1.1 " + status,
                "content-type: " + type,
                "content-length: " + body.length,
                "allow: GET, HEAD",
                "connection: close\r\n\r\n")
            .getBytes(US_ASCII);
    int sent = withBody ? body.length : 0;
    return ByteBuffer.allocate(head.length + sent).put(head).put(body, 0, sent).flip();
  }
}
