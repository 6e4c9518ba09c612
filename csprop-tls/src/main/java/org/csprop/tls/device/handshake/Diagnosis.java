package org.csprop.tls.device.handshake;

import java.io.EOFException;
import java.io.IOException;
import java.security.cert.CertificateException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLHandshakeException;
import org.bouncycastle.tls.AlertDescription;
import org.bouncycastle.tls.TlsFatalAlert;
import org.bouncycastle.tls.TlsFatalAlertReceived;
import org.csprop.ops.Printable;
import org.csprop.tls.device.policy.Suite;
import org.jspecify.annotations.Nullable;

/** Puts the failure of one connection in words that name the cause and the fix. */
final class Diagnosis {
  private static final String OLD_VERSIONS =
      "TLS 1.1 and older are refused, so enable TLS 1.2 or 1.3 on the origin";

  private final List<Suite> offered;

  /** Why the origin got no certificate, if it asked for one. */
  volatile @Nullable String noCertificate;

  Diagnosis(List<Suite> offered) {
    this.offered = offered;
  }

  /** A bad certificate is the direct cause, which is how callers tell it from other failures. */
  SSLHandshakeException ofHandshake(
      IOException alert, boolean hasServerHello, Optional<String> unproven) {
    Throwable cause = alert;
    String text;
    if (alert.getCause() instanceof CertificateException && unproven.isEmpty()) {
      cause = alert.getCause();
      text = Printable.of(cause);
    } else if (alert instanceof TlsFatalAlertReceived) {
      text =
          "the origin ended the handshake with the alert "
              + Printable.of(alert)
              + (hasServerHello ? certificateHint() : helloHint((TlsFatalAlertReceived) alert));
    } else if (!hasServerHello && isOldVersion(alert)) {
      text = "the origin chose a version of TLS that was not offered; " + OLD_VERSIONS;
    } else if (!hasServerHello) {
      text =
          "no ServerHello came; does this port speak TLS, with the version and key exchange"
              + " offered? ("
              + Printable.of(alert)
              + ")";
    } else {
      text = unproven.orElse("the handshake failed: " + Printable.of(alert) + certificateHint());
    }
    SSLHandshakeException failure = new SSLHandshakeException(text);
    failure.initCause(cause);
    return failure;
  }

  /** In TLS 1.3 an origin refuses the device's certificate only after the handshake. */
  SSLException ofConnection(IOException alert) {
    if (alert instanceof EOFException) {
      return new SSLException("the connection ended with no close_notify, so it may be cut", alert);
    }
    String hint = alert instanceof TlsFatalAlertReceived ? certificateHint() : "";
    return new SSLException("the connection failed: " + Printable.of(alert) + hint, alert);
  }

  private String certificateHint() {
    String why = noCertificate;
    return why == null ? "" : "; it asked for a client certificate, and " + why;
  }

  private String helloHint(TlsFatalAlertReceived alert) {
    switch (alert.getAlertDescription()) {
      case AlertDescription.protocol_version:
        String versions =
            offered.stream()
                .map(suite -> suite.protocol)
                .distinct()
                .collect(Collectors.joining(" or "));
        return "; it does not speak " + versions + ". " + OLD_VERSIONS;
      case AlertDescription.handshake_failure:
      case AlertDescription.insufficient_security:
        return offered.get(0).keyExchange == Suite.KeyExchange.RSA
            ? "; it does not take RSA key exchange with AES-GCM, so do without that option"
            : "; it has no cipher suite, group or signature scheme in common with this client. DHE,"
                + " 3DES and SHA-1 signatures are refused, so enable ECDHE on the origin. If it has"
                + " only RSA key exchange, opt in with --rsa-key-exchange or rsaKeyExchange()";
      default:
        return "";
    }
  }

  private static boolean isOldVersion(IOException alert) {
    return alert instanceof TlsFatalAlert
        && ((TlsFatalAlert) alert).getAlertDescription() == AlertDescription.protocol_version;
  }
}
