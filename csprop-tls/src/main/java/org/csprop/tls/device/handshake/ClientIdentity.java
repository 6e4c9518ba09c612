package org.csprop.tls.device.handshake;

import java.io.IOException;
import java.util.List;
import org.bouncycastle.tls.CertificateRequest;

/** Where the device's own certificate comes from. */
public interface ClientIdentity {
  /** Returns the certificates that might answer an origin's request, the best first. */
  List<ClientCertificate> candidates(CertificateRequest request, Caller caller) throws IOException;
}
