package org.csprop.bench.tls;

import java.io.Closeable;
import java.io.FilterInputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.security.cert.CertificateException;
import org.csprop.bench.rig.Laps;
import org.csprop.bench.rig.Workload;
import org.csprop.bench.rig.Workloads;

/**
 * One client's handshakes over real sockets, split as in the paper's figure 7. The device's time
 * goes to the message that it is making or reading, and time inside a socket to whoever is at the
 * other end.
 */
final class LiveHandshake implements Closeable {
  private static final int CLIENT_HELLO = 0;
  private static final int SERVER_HELLO = 1;
  private static final int FINISHED = 2;
  private static final int ORIGIN = 3;
  private static final int GATEWAY = 4;

  /** TLS 1.3 sends this record early, for the sake of middleboxes. It ends no flight. */
  private static final int CHANGE_CIPHER_SPEC = 20;

  private static final int TIMEOUT_MILLIS = 60_000;

  private final Laps laps = new Laps("ClientHello", "ServerHello", "Finished", "origin", "gateway");
  private final InetSocketAddress origin;
  private Socket connected = new Socket();
  private long bytes;

  /** Runs a handshake over a socket, and closes it. */
  interface Client {
    Object run(Socket plain) throws IOException;
  }

  LiveHandshake(InetSocketAddress origin) {
    this.origin = origin;
  }

  Sockets toGateway() {
    return new Sockets(() -> new Timed(GATEWAY));
  }

  /** Adds the row. TCP's own handshake comes before the timer starts. */
  void addTo(Workloads.Group group, String name, long exponent, Client client) throws IOException {
    connect();
    client.run(connected);
    group
        .add(name, exponent, () -> client.run(connected))
        .after(Workload.of(this::prepare))
        .splitBy(laps)
        .size(Workload.BYTES, bytes);
  }

  @Override
  public void close() throws IOException {
    connected.close();
  }

  private void prepare() throws IOException, CertificateException {
    Pki.forgetCertificates();
    connect();
  }

  private void connect() throws IOException {
    connected.close();
    connected = new Timed(ORIGIN);
    connected.setTcpNoDelay(true);
    connected.setSoTimeout(TIMEOUT_MILLIS);
    connected.connect(origin, TIMEOUT_MILLIS);
  }

  private final class Timed extends Socket {
    private final int peer;

    Timed(int peer) {
      this.peer = peer;
    }

    @Override
    public InputStream getInputStream() throws IOException {
      return new FilterInputStream(super.getInputStream()) {
        @Override
        public int read(byte[] buffer, int offset, int length) throws IOException {
          int part = laps.enter(peer);
          int count = in.read(buffer, offset, length);
          laps.enter(part == CLIENT_HELLO ? SERVER_HELLO : part);
          bytes += Math.max(0, count);
          return count;
        }
      };
    }

    @Override
    public OutputStream getOutputStream() throws IOException {
      return new FilterOutputStream(super.getOutputStream()) {
        @Override
        public void write(byte[] buffer, int offset, int length) throws IOException {
          int part = laps.enter(peer);
          out.write(buffer, offset, length);
          boolean answers = peer == ORIGIN && buffer[offset] != CHANGE_CIPHER_SPEC;
          laps.enter(part == SERVER_HELLO && answers ? FINISHED : part);
          bytes += length;
        }
      };
    }
  }
}
