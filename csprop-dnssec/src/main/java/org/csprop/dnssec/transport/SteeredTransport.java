package org.csprop.dnssec.transport;

import java.io.IOException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.List;
import org.csprop.dnssec.wire.Transport;

/**
 * A transport whose caller may choose the protocol and the waits, as a gateway does from what it
 * knows of the server. An interrupt ends any wait. It is not API.
 */
public interface SteeredTransport extends Transport {
  /**
   * Sends copies of one query, all with the same id, until a reply to any of them comes.
   *
   * @param gap the silence after which the second copy goes; each further gap is twice the last
   * @throws SocketTimeoutException if nothing has come when {@code wait} is over
   */
  byte[] overUdp(List<byte[]> copies, Duration gap, Duration wait) throws IOException;

  /** Asks on a connection of its own. */
  byte[] overTcp(byte[] query, Duration wait) throws IOException;
}
