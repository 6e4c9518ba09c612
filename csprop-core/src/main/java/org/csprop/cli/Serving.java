package org.csprop.cli;

import java.io.IOException;
import java.io.PrintWriter;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import org.csprop.ops.Addresses;
import org.csprop.ops.Server;
import picocli.CommandLine;

/** How every command that serves starts: it binds, says where, and waits to be stopped. */
public final class Serving {
  private final Server server;
  private final List<InetSocketAddress> bound;

  private Serving(Server server, List<InetSocketAddress> bound) {
    this.server = server;
    this.bound = bound;
  }

  /** Binds each {@code HOST:PORT}. */
  public static Serving bind(Server server, List<String> addresses, int defaultPort)
      throws IOException {
    List<InetSocketAddress> bound = new ArrayList<>();
    for (String text : addresses) {
      bound.add(server.listen(Addresses.parse(text, defaultPort)));
    }
    return new Serving(server, bound);
  }

  /** Warns if the server can be reached from clients that an empty {@code --allow} refuses. */
  public void warnIfOnlyLoopbackIsServed(CommandLine line, List<String> allow) {
    if (allow.isEmpty() && !bound.stream().allMatch(a -> a.getAddress().isLoopbackAddress())) {
      line.getErr().println("warning: only loopback clients are served; add --allow CIDR");
    }
  }

  /** Serves until the process is stopped. The "listening on" lines on stdout mean it is ready. */
  public int run(CommandLine line) throws InterruptedException {
    PrintWriter out = line.getOut();
    bound.forEach(address -> out.println("listening on " + Addresses.format(address)));
    out.flush();
    server.awaitClose();
    return 0;
  }
}
