package org.csprop.tls.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.csprop.ops.Printable;

/** Why a frame or a connection is not served. A gateway sends it as its last frame. */
public final class Refusal extends IOException {
  private static final long serialVersionUID = 1L;

  /** The reasons and their codes. */
  public enum Reason {
    MALFORMED(1),
    VERSION(2),
    TOO_LARGE(3),
    NOT_ALLOWED(4),
    BUSY(5),
    UNRESOLVED(6),
    UNREACHABLE(7),
    TIMED_OUT(8),
    OTHER(0);

    private final int code;

    Reason(int code) {
      this.code = code;
    }
  }

  private final Reason reason;

  /** Makes a refusal. The text may come from the network. */
  public Refusal(Reason reason, String text) {
    super(Printable.of(text));
    this.reason = reason;
  }

  static Refusal parse(byte[] payload) {
    if (payload.length == 0) {
      return new Refusal(Reason.OTHER, "the gateway refused");
    }
    String text = "the gateway refused: " + new String(payload, 1, payload.length - 1, UTF_8);
    for (Reason reason : Reason.values()) {
      if (reason.code == payload[0]) {
        return new Refusal(reason, text);
      }
    }
    return new Refusal(Reason.OTHER, text);
  }

  /** Returns the reason. */
  public Reason reason() {
    return reason;
  }

  /** Returns the frame that carries this refusal. */
  public Frame toFrame() {
    byte[] text = String.valueOf(getMessage()).getBytes(UTF_8);
    return new Frame(
        Frame.Type.REFUSED,
        ByteBuffer.allocate(1 + text.length).put((byte) reason.code).put(text).array());
  }
}
