package org.csprop.dnssec.linux;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.BufferedReader;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.csprop.dnssec.fixture.Dns;
import org.csprop.dnssec.fixture.Hierarchy;
import org.csprop.dnssec.fixture.LinuxBuild;
import org.csprop.dnssec.wire.Transport;
import org.csprop.testkit.Daemon;
import org.csprop.testkit.Driver;
import org.csprop.testkit.Listener;
import org.csprop.testkit.Needs;
import org.csprop.testkit.Run;

/**
 * A device in mount and network namespaces of its own, with its own /etc and /usr/share. Its
 * gateways are 127.0.0.1 and ::1, which lead to this JVM. The first also answers at 127.0.0.2, over
 * UDP alone. A web server answers at 192.0.2.1.
 */
final class Machine implements AutoCloseable {
  private static final int UDP = 2;
  private static final String START =
      """
      PATH=$PATH:/usr/sbin
      ip link set lo up
      for address in 192.0.2.1 192.0.2.2 2001:db8::1; do ip address add $address dev lo; done
      mount --bind etc /etc
      mount --bind share /usr/share
      options=fork,reuseaddr,nodelay,backlog=64
      socat -d -d -b 70000 TCP4-LISTEN:53,bind=127.0.0.1,$options UNIX-CONNECT:0.socket &
      socat -d -d -b 70000 TCP6-LISTEN:53,bind=[::1],$options UNIX-CONNECT:1.socket &
      socat -d -d TCP4-LISTEN:80,$options SYSTEM:'cat page; cat >/dev/null' &
      wait
      """;

  /** What answers at 127.0.0.1, and at ::1. */
  final Transport[] gateways = new Transport[2];

  /** The names that they were asked about. */
  final List<String> asked = new CopyOnWriteArrayList<>();

  private final Path dir;
  private final List<ServerSocketChannel> servers = new ArrayList<>();
  private final Daemon holder;
  private final Daemon datagrams;

  Machine(Path dir) throws IOException, InterruptedException {
    this.dir = dir;
    List.of("socat", "nsenter", "ip", "mount").forEach(Needs::program);
    List<String> namespaces = List.of("--map-root-user", "--net", "--mount");
    if (Run.program(dir, "unshare", namespaces, "true").exit() != 0) {
      Needs.missing("the right to make user, mount and network namespaces");
    }
    Files.createDirectories(dir.resolve("etc/csprop"));
    Files.createDirectories(dir.resolve("share/dns"));
    write("page", "HTTP/1.0 200 OK\r\nContent-Length: 5\r\n\r\nHello");
    write("etc/hosts", "192.0.2.200 in-hosts\n");
    reset();
    listen(0);
    listen(1);
    listen(UDP);
    holder =
        new Daemon(
            dir,
            log -> log.split("listening on", -1).length > 3,
            "unshare",
            namespaces,
            "sh",
            "-ec",
            START);
    datagrams =
        new Daemon(
            dir,
            log -> log.contains(DatagramRelay.READY),
            "nsenter",
            List.of("--target", holder.pid(), "--user", "--net", "--preserve-credentials"),
            List.of(Run.java(), "-cp", Path.of("target", "test-classes").toAbsolutePath()),
            List.of(DatagramRelay.class.getName(), "127.0.0.2", UDP + ".socket"));
  }

  /** Gives it the manual's settings, the test root's anchor as Debian's, and honest gateways. */
  void reset() throws IOException {
    write("etc/nsswitch.conf", "hosts: files csprop\n");
    write("etc/resolv.conf", "nameserver 127.0.0.1\n");
    write("etc/csprop/lookup.conf", "timeout = 60\n");
    write("share/dns/root.ds", Hierarchy.get().ds(".") + "\n");
    gateways[0] = Hierarchy.get().gateway();
    gateways[1] = Hierarchy.get().gateway();
    asked.clear();
  }

  void write(String file, String text) throws IOException {
    Files.writeString(dir.resolve(file), text);
  }

  /** Runs one of the system's programs, with the release build's module. */
  Run run(Object... command) {
    return run(List.of("LD_LIBRARY_PATH=" + LinuxBuild.RELEASE.directory(), command));
  }

  Run run(LinuxBuild build, String program, Object... args) {
    return run(List.of(build.command(program), args));
  }

  private Run run(List<Object> words) {
    return Run.program(dir, "nsenter", enter(), words);
  }

  /** A program that stays running, and calls getaddrinfo for each name that it is given. */
  record Program(Process process, BufferedReader out) implements AutoCloseable {
    /** Returns "failed", "absent", or "found" and the count of addresses. Family 0 is both. */
    String resolve(int family, String name) throws IOException {
      String[] words = say(family + " " + name).split(" ");
      return words[1].equals("found") ? "found " + words[2] : words[1];
    }

    String say(String line) throws IOException {
      new PrintStream(process.getOutputStream(), true, US_ASCII).println(line);
      return String.valueOf(out.readLine());
    }

    @Override
    public void close() throws IOException {
      process.getOutputStream().close();
      String rest = new String(process.getErrorStream().readAllBytes(), US_ASCII);
      if (!rest.isEmpty() || process.onExit().join().exitValue() != 0) {
        throw new AssertionError("the program failed, or the module wrote: " + rest);
      }
    }
  }

  Program start(LinuxBuild build, String... variables) throws IOException {
    Process process =
        Run.builder(dir, "nsenter", enter(), variables, build.command("resolve-names")).start();
    return new Program(process, process.inputReader(US_ASCII));
  }

  @Override
  public void close() throws IOException {
    datagrams.close();
    holder.close();
    for (ServerSocketChannel server : servers) {
      server.close();
    }
  }

  private List<Object> enter() {
    return List.of(
        "--target", holder.pid(), "--user", "--net", "--mount", "--preserve-credentials", "env");
  }

  private void listen(int index) throws IOException {
    ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
    servers.add(server.bind(UnixDomainSocketAddress.of(dir.resolve(index + ".socket"))));
    Listener.background(
        () -> {
          while (true) {
            SocketChannel client = server.accept();
            Listener.background(() -> index == UDP ? serveDatagram(client) : serve(client, index));
          }
        });
  }

  private Void serveDatagram(SocketChannel client) throws IOException {
    try (client) {
      ByteBuffer query = ByteBuffer.allocate(1024);
      client.read(query);
      client.write(
          ByteBuffer.wrap(gateways[0].exchange(Arrays.copyOf(query.array(), query.position()))));
      return null;
    }
  }

  private Void serve(SocketChannel client, int index) throws IOException {
    try (client) {
      DataInputStream in = new DataInputStream(Channels.newInputStream(client));
      while (true) {
        byte[] query = in.readNBytes(in.readUnsignedShort());
        asked.add(Dns.parse(query).getQuestion().getName().toString(true));
        client.write(ByteBuffer.wrap(Driver.encode((Object) gateways[index].exchange(query))));
      }
    }
  }
}
