package org.csprop.testkit;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * A private Ethernet for tests that use multicast: a bridge and hosts, each in a network namespace
 * of its own. Nothing sent on it can leave it, and it needs no privilege.
 *
 * <pre>{@code
 * try (Lan lan = new Lan(dir)) {
 *   Lan.Host router = lan.host("10.9.0.1/24");
 *   router.start(log -> log.contains("listening on"), Run.java(), "-jar", jar, "serve", ...);
 *   lan.host("10.9.0.2/24").run(Run.java(), "-jar", other, "lookup", "--discover", ...).ok();
 * }
 * }</pre>
 */
public final class Lan implements AutoCloseable {
  private static final List<String> HOLD =
      List.of("sh", "-ec", "ip link set lo up; echo held; exec sleep 3600");

  private final Path dir;
  private final List<Daemon> started = new ArrayList<>();
  private final Host bridge;

  /** Makes the network. Programs run in the directory. */
  public Lan(Path dir) throws IOException, InterruptedException {
    this.dir = dir;
    Needs.program("nsenter");
    Needs.program("ip");
    Needs.namespaces();
    started.add(new Daemon(dir, Lan::isHeld, "unshare", "--net", "--map-root-user", withIp(HOLD)));
    bridge = new Host(started.get(0).pid());
    bridge.ip("link add name lan up type bridge mcast_snooping 0");
  }

  /** Adds a host whose eth0 has these addresses, like 10.9.0.1/24 or fd00::1/64, and no others. */
  public Host host(String... addresses) throws IOException, InterruptedException {
    Host host = new Host(bridge.start(Lan::isHeld, "unshare", "--net", withIp(HOLD)).pid());
    bridge.ip("link add name p%d up master lan type veth peer name eth0 netns %<d", host.pid);
    host.ip("link set eth0 addrgenmode none");
    host.ip("link set eth0 up");
    for (String address : addresses) {
      host.ip("address add %s dev eth0%s", address, address.contains(":") ? " nodad" : "");
    }
    return host;
  }

  /** Ends every program that was started, the last first, and with them the network. */
  @Override
  public void close() {
    for (int i = started.size() - 1; i >= 0; i--) {
      started.get(i).close();
    }
  }

  private static boolean isHeld(String log) {
    return log.contains("held");
  }

  private static List<Object> withIp(List<String> command) {
    return List.of("env", "PATH=" + System.getenv("PATH") + ":/usr/sbin", command);
  }

  /** One machine on the network, with a loopback of its own. */
  public final class Host {
    private final long pid;

    private Host(long pid) {
      this.pid = pid;
    }

    /** Runs a program to its end. */
    public Run run(String program, Object... args) {
      return Run.program(dir, "nsenter", enter(), Needs.program(program), args);
    }

    /** Starts a server, which ends with the network at the latest. */
    public Daemon start(Daemon.Readiness readiness, String program, Object... args)
        throws IOException, InterruptedException {
      Daemon daemon = new Daemon(dir, readiness, "nsenter", enter(), Needs.program(program), args);
      started.add(daemon);
      return daemon;
    }

    /** Runs ip with a formatted line, like "address add 10.9.0.7/24 dev eth0". */
    public void ip(String format, Object... values) {
      run("ip", (Object) format.formatted(values).split(" ")).ok();
    }

    private List<String> enter() {
      return List.of("--target", String.valueOf(pid), "--user", "--net", "--preserve-credentials");
    }
  }
}
