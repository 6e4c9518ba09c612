package org.csprop.dnssec.transport;

import java.io.IOException;

/** Hears how one query ended, exactly once. */
public interface ReplyListener {
  /** Takes a reply that has the query's id, and is otherwise unchecked. */
  void replied(byte[] reply);

  void failed(IOException cause);
}
