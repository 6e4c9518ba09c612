package org.csprop.tls.device.handshake;

import java.security.Principal;
import javax.net.ssl.X509KeyManager;
import org.csprop.tls.device.trust.DialledName;
import org.csprop.tls.device.trust.HostName;
import org.jspecify.annotations.Nullable;

/** The socket or engine that runs a handshake. */
public interface Caller {
  /** Returns the host that the application meant. */
  DialledName dialled();

  int peerPort();

  /** Tells whether it is connected to an address that the factory's resolver gave for this name. */
  boolean hasResolved(HostName name);

  /** Asks a key manager as JSSE would, which is with the socket or engine at hand. */
  @Nullable String chooseAlias(
      X509KeyManager keys, String[] keyTypes, Principal @Nullable [] issuers);
}
