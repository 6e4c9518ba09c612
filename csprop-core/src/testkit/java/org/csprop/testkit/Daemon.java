package org.csprop.testkit;

import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A server process that a test started. Closing it ends its children too. */
public final class Daemon implements AutoCloseable {
  private final Process process;

  /** Tells whether the server is up, given what it has printed. */
  public interface Readiness {
    boolean isReady(String log) throws IOException;
  }

  /** Starts a program in a directory, and waits until it is ready. */
  public Daemon(Path dir, Readiness readiness, String program, Object... args)
      throws IOException, InterruptedException {
    Path log = Files.createTempFile(dir, "peer", ".log");
    process =
        Run.builder(dir, program, args)
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    long deadline = System.nanoTime() + TimeUnit.MINUTES.toNanos(2);
    while (!readiness.isReady(Files.readString(log))) {
      if (!process.isAlive() || System.nanoTime() > deadline) {
        close();
        throw new IOException(program + " did not start:\n" + Files.readString(log));
      }
      Thread.sleep(20);
    }
  }

  /** Returns a loopback port that is free for TCP and UDP. */
  public static int freePort() throws IOException {
    InetAddress loopback = InetAddress.getLoopbackAddress();
    for (int attempt = 0; ; attempt++) {
      try (ServerSocket tcp = new ServerSocket(0, 1, loopback);
          DatagramSocket udp = new DatagramSocket(tcp.getLocalPort(), loopback)) {
        return udp.getLocalPort();
      } catch (IOException e) {
        if (attempt == 10) {
          throw e;
        }
      }
    }
  }

  @Override
  public void close() {
    List<ProcessHandle> children = process.descendants().toList();
    process.destroy();
    process.onExit().completeOnTimeout(process, 10, TimeUnit.SECONDS).join().destroyForcibly();
    children.forEach(ProcessHandle::destroyForcibly);
  }
}
