package org.csprop.dnssec.gateway.source;

import java.io.IOException;
import org.xbill.DNS.ExtendedErrorCodeOption;

/** Why a question has no answer, in a form that can be sent to the client. */
@SuppressWarnings("serial")
public class Unresolved extends IOException {
  public final int extendedError;

  /** Short, and with no text from the network. */
  public final String summary;

  public Unresolved(int extendedError, String summary, String detail) {
    super(summary + ": " + detail);
    this.extendedError = extendedError;
    this.summary = summary;
  }

  /** Returns what a client may be told of any failure. */
  public static Unresolved of(IOException failure) {
    return failure instanceof Unresolved
        ? (Unresolved) failure
        : new Unresolved(
            ExtendedErrorCodeOption.NETWORK_ERROR, "no upstream answered", failure.toString());
  }

  public Unresolved(String summary) {
    super(summary);
    extendedError = ExtendedErrorCodeOption.OTHER;
    this.summary = summary;
  }
}
