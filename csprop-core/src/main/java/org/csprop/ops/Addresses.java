package org.csprop.ops;

import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.bouncycastle.util.IPAddress;

/** Reads and writes socket addresses as users type them. */
public final class Addresses {
  /** The highest port of TCP and UDP. */
  public static final int MAX_PORT = 65535;

  private static final Pattern HOST_AND_PORT = Pattern.compile("(\\[.*]|[^:]*):([^:]*)");

  private Addresses() {}

  /**
   * Reads {@code HOST:PORT} or {@code HOST}. An IPv6 address goes in brackets if a port follows.
   *
   * @throws IllegalArgumentException with the cause, if the text is neither
   */
  public static InetSocketAddress parse(String text, int defaultPort) {
    InetSocketAddress typed = parseUnresolved(text, defaultPort);
    String host = typed.getHostString();
    try {
      return new InetSocketAddress(InetAddress.getByName(host), typed.getPort());
    } catch (UnknownHostException e) {
      throw new IllegalArgumentException(
          "unknown host '" + host + "'; write an address, like 127.0.0.1:53 or [::1]:53", e);
    }
  }

  /** Like {@link #parse}, but it keeps the host as it was typed and looks nothing up. */
  public static InetSocketAddress parseUnresolved(String text, int defaultPort) {
    Matcher matcher = HOST_AND_PORT.matcher(text);
    boolean hasPort = matcher.matches();
    String host = hasPort ? matcher.group(1) : text;
    String port = hasPort ? matcher.group(2) : String.valueOf(defaultPort);
    if (!port.matches("[0-9]{1,5}") || Integer.parseInt(port) > MAX_PORT) {
      throw new IllegalArgumentException("the port '" + port + "' is not from 0 to " + MAX_PORT);
    }
    if (host.isEmpty()) {
      throw new IllegalArgumentException("'" + text + "' has no host; write 127.0.0.1:" + port);
    }
    // InetAddress would read 53 as 0.0.0.53, and ask the system's resolver about 1.2.3.400.
    if (host.matches("[0-9.]+") && !IPAddress.isValidIPv4(host)) {
      throw new IllegalArgumentException(
          "'" + host + "' is not an IPv4 address; write HOST:PORT, like 127.0.0.1:5335");
    }
    return InetSocketAddress.createUnresolved(host, Integer.parseInt(port));
  }

  /** Writes an address in the form that {@link #parse} reads. */
  public static String format(InetSocketAddress address) {
    InetAddress ip = address.getAddress();
    if (ip instanceof Inet6Address) {
      String shortened = ip.getHostAddress().replaceFirst("(^|:)0(:0)+(:|$)", "::");
      return "[" + shortened + "]:" + address.getPort();
    }
    return (ip == null ? address.getHostString() : ip.getHostAddress()) + ":" + address.getPort();
  }
}
