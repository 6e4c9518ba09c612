package org.csprop.dnssec.wire;

import java.io.Closeable;
import java.io.IOException;

/** Carries DNS messages to one server. Nothing that it returns is trusted. */
@FunctionalInterface
public interface Transport extends Closeable {
  /**
   * Sends a query and returns its reply, both in wire format. Many threads may call this. The reply
   * must not change afterwards.
   */
  byte[] exchange(byte[] query) throws IOException;

  /** Releases any connection. */
  @Override
  default void close() throws IOException {}
}
