package org.csprop.tls.device.trust;

import java.net.IDN;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.util.IPAddress;
import org.bouncycastle.util.Strings;
import org.csprop.ops.Printable;

/** The name or address that an origin's certificate must hold, matched by RFC 9525. */
public final class HostName {
  private final String text;
  private final boolean isAddress;

  private HostName(String text, boolean isAddress) {
    this.text = text;
    this.isAddress = isAddress;
  }

  public static HostName of(String host) throws UnknownHostException {
    String bare =
        host.startsWith("[") && host.endsWith("]") ? host.substring(1, host.length() - 1) : host;
    int scope = bare.indexOf('%');
    String address = scope < 0 ? bare : bare.substring(0, scope);
    if (IPAddress.isValid(address)) {
      return new HostName(InetAddress.getByName(address).getHostAddress(), true);
    }
    try {
      String ascii = host.chars().allMatch(c -> c < 0x80) ? host : IDN.toASCII(host);
      String name = ascii.endsWith(".") ? ascii.substring(0, ascii.length() - 1) : ascii;
      if (!name.isEmpty() && name.length() <= 253 && name.chars().allMatch(HostName::isAllowed)) {
        return new HostName(Strings.toLowerCase(name), false);
      }
    } catch (IllegalArgumentException e) {
      throw notAHost(host);
    }
    throw notAHost(host);
  }

  /** Tells whether this is an IP address, which SNI must not carry. */
  public boolean isAddress() {
    return isAddress;
  }

  /** Returns only if a subject alternative name matches. The common name is never read. */
  void check(X509Certificate certificate) throws CertificateException {
    Collection<List<?>> found = certificate.getSubjectAlternativeNames();
    Collection<List<?>> names = found == null ? List.of() : found;
    Integer type = isAddress ? GeneralName.iPAddress : GeneralName.dNSName;
    for (List<?> name : names) {
      if (type.equals(name.get(0)) && matches(Strings.toLowerCase(name.get(1).toString()))) {
        return;
      }
    }
    String held =
        names.stream()
            .map(name -> name.get(1))
            .filter(String.class::isInstance)
            .map(String.class::cast)
            .collect(Collectors.joining(", "));
    throw new CertificateException(
        "the certificate is not for "
            + text
            + (held.isEmpty()
                ? ": it has no subject alternative name, and the common name is never read; issue"
                    + " it again with one"
                : ", but for " + Printable.of(held)));
  }

  /** A wildcard is a whole first label, stands for one label, and needs two more after it. */
  private boolean matches(String presented) {
    if (isAddress || !presented.startsWith("*.")) {
      return presented.equals(text);
    }
    int dot = text.indexOf('.');
    return dot > 0
        && text.indexOf('.', dot + 1) > 0
        && text.substring(dot).equals(presented.substring(1));
  }

  private static boolean isAllowed(int c) {
    return Character.isLetterOrDigit(c) || c == '-' || c == '_' || c == '.';
  }

  private static UnknownHostException notAHost(String host) {
    return new UnknownHostException("'" + Printable.of(host) + "' is not a host name or address");
  }

  @Override
  public String toString() {
    return text;
  }
}
