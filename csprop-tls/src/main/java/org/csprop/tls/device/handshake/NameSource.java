package org.csprop.tls.device.handshake;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.List;
import org.csprop.tls.device.trust.HostName;

/** The application's resolver. */
public interface NameSource {
  /** Returns at least one address, in the order to try them. */
  List<InetAddress> addresses(HostName name) throws UnknownHostException;
}
