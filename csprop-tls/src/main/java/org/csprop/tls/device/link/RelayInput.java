package org.csprop.tls.device.link;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.BiConsumer;
import org.csprop.proof.Claim;
import org.csprop.tls.wire.Frame;
import org.csprop.tls.wire.ProveRequest;

/** The origin's bytes as a relay sends them: in frames beside pushed proofs at first, then raw. */
public final class RelayInput extends InputStream {
  private final InputStream in;
  private final BiConsumer<ByteBuffer, byte[]> pushed;
  private ByteArrayInputStream data = new ByteArrayInputStream(new byte[0]);
  private int pushes;
  private boolean isRaw;

  /** Pushed proofs are handed over with their labels. */
  public RelayInput(InputStream in, BiConsumer<ByteBuffer, byte[]> pushed) {
    this.in = in;
    this.pushed = pushed;
  }

  @Override
  public int read() throws IOException {
    return source().read();
  }

  @Override
  public int read(byte[] bytes, int offset, int length) throws IOException {
    return source().read(bytes, offset, length);
  }

  /** Counts the bytes of unread frames too, so it tells only whether the relay is silent. */
  @Override
  public int available() throws IOException {
    return data.available() + in.available();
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
          && ++pushes <= ProveRequest.MAX_CLAIMS) {
        pushed.accept(
            ByteBuffer.wrap(payload, 0, Claim.LABEL_LENGTH),
            Arrays.copyOfRange(payload, Claim.LABEL_LENGTH, payload.length));
      } else {
        throw new IOException("the relay sent a " + frame.type() + " frame out of place");
      }
    }
    return isRaw ? in : data;
  }
}
