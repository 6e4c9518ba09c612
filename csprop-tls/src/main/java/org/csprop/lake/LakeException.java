package org.csprop.lake;

import java.io.IOException;

/** A handshake that failed for a reason of LAKE's own. A server's refusal is not authenticated. */
public final class LakeException extends IOException {
  private static final long serialVersionUID = 1L;

  /** Why it failed. */
  public enum Reason {
    /** A message broke the format. */
    MALFORMED(1),
    /** The version or suite is not one that the other side knows. */
    UNSUPPORTED(2),
    /** The client's key is outside the limits. */
    BAD_CLIENT_KEY(3),
    /** A puzzle was too hard, or its solution was wrong, expired or used before. */
    PUZZLE(4),
    /** The server has no one-time key to spend. */
    NO_KEYS(5),
    /** The server is at a limit, or does not serve this client. */
    REFUSED(6),
    /** A signature or a Finished message was false, or the one-time key had expired. */
    UNAUTHENTIC(7),
    /** The other side speaks something else. */
    NOT_LAKE(8);

    /** Its byte in a refusal. */
    final int code;

    Reason(int code) {
      this.code = code;
    }
  }

  private final Reason reason;

  LakeException(Reason reason, String text) {
    super(text);
    this.reason = reason;
  }

  LakeException(Reason reason, String text, Throwable cause) {
    super(text, cause);
    this.reason = reason;
  }

  static LakeException malformed(String text) {
    return new LakeException(Reason.MALFORMED, text);
  }

  /** Returns why it failed. */
  public Reason reason() {
    return reason;
  }
}
