package org.csprop.release;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.interfaces.RSAPublicKey;
import java.util.HexFormat;
import java.util.List;

/** The fields of the Arduino library's network driver. */
final class BoardInputs {
  private BoardInputs() {}

  /** Returns the data of the DS record that a testbed has written. */
  static byte[] anchor(Path file) throws IOException {
    String[] ds = Files.readString(file).strip().split("\\s+");
    int tag = Integer.parseInt(ds[ds.length - 4]);
    return HexFormat.of().parseHex("%04x0802%s".formatted(tag, ds[ds.length - 1]));
  }

  /** Returns an RSA certificate's subject, modulus and exponent. */
  static List<Object> root(Path file) throws IOException, CertificateException {
    try (InputStream in = Files.newInputStream(file)) {
      var root = (X509Certificate) CertificateFactory.getInstance("X.509").generateCertificate(in);
      RSAPublicKey key = (RSAPublicKey) root.getPublicKey();
      return List.of(
          root.getSubjectX500Principal().getEncoded(), key.getModulus(), key.getPublicExponent());
    }
  }

  static List<Integer> numbers(List<byte[]> fields) {
    return fields.stream().map(field -> ByteBuffer.wrap(field).getInt()).toList();
  }
}
