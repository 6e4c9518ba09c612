package org.csprop.dnssec.cli;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.bouncycastle.util.IPAddress;
import org.csprop.ops.Addresses;
import org.csprop.ops.Printable;
import org.csprop.ops.io.InputFile;

/** The gateways in a file like resolv.conf. Any thread may ask for them, and one may read again. */
final class ResolvFile {
  private static final int MAX_BYTES = 1 << 16;
  private static final int MAX_GATEWAYS = 8;
  private static final Pattern NAMESERVER =
      Pattern.compile("(?i)\\s*+nameserver\\s++([^\\s#;]++).*+");

  private final Path file;
  private final List<InetSocketAddress> own;
  private final Consumer<String> news;
  private volatile List<InetSocketAddress> gateways = List.of();
  private String lastNews = "";

  /**
   * Reads nothing yet.
   *
   * @param own where this daemon listens, which is never taken for a gateway
   * @param news hears what a reading found, if that has changed
   */
  ResolvFile(Path file, List<InetSocketAddress> own, Consumer<String> news) {
    this.file = file;
    this.own = own;
    this.news = news;
  }

  /** Keeps another's last list, if it followed the same file and this has found nobody. */
  void carryOn(ResolvFile before) {
    if (gateways.isEmpty() && file.equals(before.file)) {
      gateways = before.gateways;
    }
  }

  List<InetSocketAddress> gateways() {
    return gateways;
  }

  /** A file is missing or empty while the network is down, or in mid-write. The last list stays. */
  void read() {
    List<String> notes = new ArrayList<>();
    try {
      List<InetSocketAddress> found = parse(InputFile.text(file, MAX_BYTES), notes);
      gateways = found.isEmpty() ? gateways : found;
      String listed = found.stream().map(Addresses::format).collect(Collectors.joining(", "));
      notes.add(0, file + " names " + (found.isEmpty() ? "no gateway" : listed));
    } catch (IOException e) {
      notes.add(Printable.of(e));
    }
    String line = Printable.of(String.join("; ", notes));
    if (!line.equals(lastNews)) {
      lastNews = line;
      news.accept(line);
    }
  }

  private List<InetSocketAddress> parse(String text, List<String> notes) throws SocketException {
    List<InetSocketAddress> found = new ArrayList<>();
    for (String line : text.split("\n", -1)) {
      Matcher named = NAMESERVER.matcher(line);
      if (!named.matches() || found.size() == MAX_GATEWAYS) {
        continue;
      }
      try {
        InetSocketAddress address = literal(named.group(1));
        if (isOwn(address)) {
          notes.add(named.group(1) + " is this daemon itself");
        } else if (!found.contains(address)) {
          found.add(address);
        }
      } catch (IllegalArgumentException e) {
        notes.add("'" + named.group(1) + "' is not a usable address");
      }
    }
    return List.copyOf(found);
  }

  /** A name would be resolved through this daemon. */
  private static InetSocketAddress literal(String text) {
    InetSocketAddress typed = Addresses.parseUnresolved(text, ListenOption.DNS_PORT);
    if (typed.getPort() == 0
        || !IPAddress.isValid(typed.getHostString().replaceAll("^\\[|%.*|]$", ""))) {
      throw new IllegalArgumentException("not an address");
    }
    return Addresses.parse(text, ListenOption.DNS_PORT);
  }

  private boolean isOwn(InetSocketAddress address) throws SocketException {
    InetAddress host = address.getAddress();
    for (InetSocketAddress listener : own) {
      InetAddress bound = listener.getAddress();
      // What is sent to the unspecified address goes to this host.
      boolean reaches =
          bound.equals(host)
              || host.isAnyLocalAddress()
              || (bound.isAnyLocalAddress()
                  && (host.isLoopbackAddress() || NetworkInterface.getByInetAddress(host) != null));
      if (reaches && listener.getPort() == address.getPort()) {
        return true;
      }
    }
    return false;
  }
}
