package org.csprop.tls.device;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import org.csprop.ops.Addresses;
import org.csprop.ops.Deadline;
import org.csprop.ops.Printable;
import org.csprop.tls.wire.Claim;
import org.csprop.tls.wire.Frame;
import org.csprop.tls.wire.Refusal;
import org.csprop.tls.wire.RelayRequest;

/** The origin's bytes as a relay sends them: in frames beside pushed proofs at first, then raw. */
final class RelayInput extends InputStream {
  /** Longer than a gateway spends on all of an origin's addresses. */
  private static final Duration DEFAULT_CONNECT_TIMEOUT = Duration.ofSeconds(30);

  private final InputStream in;
  private final Map<ByteBuffer, byte[]> pushed;
  private ByteArrayInputStream data = new ByteArrayInputStream(new byte[0]);
  private int pushes;
  private boolean isRaw;

  /** Pushed proofs are put in the map, by their labels. */
  RelayInput(InputStream in, Map<ByteBuffer, byte[]> pushed) {
    this.in = in;
    this.pushed = pushed;
  }

  /** Connects a socket to the gateway, and the gateway to the origin. Zero means the default. */
  static void connect(Socket socket, SideChannel gateway, RelayRequest request, int timeoutMillis)
      throws IOException {
    Deadline deadline =
        new Deadline(
            timeoutMillis == 0 ? DEFAULT_CONNECT_TIMEOUT : Duration.ofMillis(timeoutMillis));
    int readTimeout = socket.getSoTimeout();
    try {
      socket.setSoTimeout(0);
      Watchdog.guard(
          socket,
          deadline,
          () -> {
            socket.connect(gateway.address);
            socket.getOutputStream().write(request.toFrame().toBytes());
            return Frame.read(socket.getInputStream()).expect(Frame.Type.CONNECTED);
          });
      socket.setSoTimeout(readTimeout);
    } catch (IOException e) {
      throw asConnectFailure(
          e, "no relay through " + Addresses.format(gateway.address) + ": " + Printable.of(e));
    }
  }

  private static IOException asConnectFailure(IOException cause, String text) {
    Refusal.Reason reason =
        cause instanceof Refusal ? ((Refusal) cause).reason() : Refusal.Reason.OTHER;
    IOException failure;
    if (reason == Refusal.Reason.UNRESOLVED) {
      failure = new UnknownHostException(text);
    } else if (reason == Refusal.Reason.TIMED_OUT || cause instanceof SocketTimeoutException) {
      failure = new SocketTimeoutException(text);
    } else {
      failure = new ConnectException(text);
    }
    failure.initCause(cause);
    return failure;
  }

  @Override
  public int read() throws IOException {
    return source().read();
  }

  @Override
  public int read(byte[] bytes, int offset, int length) throws IOException {
    return source().read(bytes, offset, length);
  }

  private InputStream source() throws IOException {
    while (!isRaw && data.available() == 0) {
      Frame frame = Frame.read(in);
      byte[] payload = frame.payload();
      if (frame.type() == Frame.Type.RAW) {
        isRaw = true;
      } else if (frame.type() == Frame.Type.DATA && payload.length > 0) {
        data = new ByteArrayInputStream(payload);
      } else if (frame.type() == Frame.Type.PUSH
          && payload.length >= Claim.LABEL_LENGTH
          && ++pushes <= Claim.MAX_COUNT) {
        pushed.put(
            ByteBuffer.wrap(payload, 0, Claim.LABEL_LENGTH),
            Arrays.copyOfRange(payload, Claim.LABEL_LENGTH, payload.length));
      } else {
        throw new IOException("the relay sent a " + frame.type() + " frame out of place");
      }
    }
    return isRaw ? in : data;
  }
}
