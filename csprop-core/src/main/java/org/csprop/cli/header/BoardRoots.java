package org.csprop.cli.header;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.Certificate;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.Extensions;

/** Writes certificates as BearSSL's trust anchors. */
final class BoardRoots {
  private BoardRoots() {}

  static void define(HeaderText out, List<Certificate> certificates) throws IOException {
    out.add(
        "#ifndef BR_BEARSSL_H__\n"
            + "#error \"include <ArduinoBearSSL.h> before this header\"\n#endif");
    List<String> anchors = new ArrayList<>();
    for (Certificate certificate : certificates) {
      String number = String.valueOf(anchors.size());
      out.comment(certificate.getSubject().toString());
      String subject = out.array(number + "Subject", certificate.getSubject().getEncoded());
      try {
        refuseNameConstraints(certificate);
        anchors.add(
            String.format(
                "{{%s}, %s,\n     %s}",
                BoardKey.span(subject),
                isAuthority(certificate) ? "BR_X509_TA_CA" : "0",
                BoardKey.forBearSsl(out, number, certificate.getSubjectPublicKeyInfo())));
      } catch (IllegalArgumentException e) {
        throw new IllegalArgumentException(certificate.getSubject() + ": " + e.getMessage(), e);
      }
    }
    out.list("br_x509_trust_anchor", anchors);
  }

  private static void refuseNameConstraints(Certificate certificate) {
    Extensions extensions = certificate.getTBSCertificate().getExtensions();
    if (Extensions.getExtension(extensions, Extension.nameConstraints) != null) {
      throw new IllegalArgumentException(
          "it has name constraints, which BearSSL cannot apply, so it would vouch for any name");
    }
  }

  /** Any other is trusted only as an origin's own. Version 1 cannot say, and old roots have it. */
  private static boolean isAuthority(Certificate certificate) {
    if (certificate.getVersionNumber() == 1) {
      return certificate.getSubject().equals(certificate.getIssuer());
    }
    BasicConstraints constraints =
        BasicConstraints.fromExtensions(certificate.getTBSCertificate().getExtensions());
    return constraints != null && constraints.isCA();
  }
}
