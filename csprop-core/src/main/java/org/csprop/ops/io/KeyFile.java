package org.csprop.ops.io;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.bouncycastle.asn1.ASN1Sequence;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.x509.Certificate;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.util.io.pem.PemObject;
import org.csprop.ops.Pem;

/** Reads keys and certificates from a file in PEM or DER. One PEM file may hold several. */
public final class KeyFile {
  /** The largest file that is read. */
  public static final int MAX_BYTES = 1 << 20;

  private KeyFile() {}

  /**
   * Returns the public key, of any algorithm, in the file's first key or certificate.
   *
   * @throws KeyForm.UnknownAlgorithm for a private key that is not RSA, EC or EdDSA
   */
  public static SubjectPublicKeyInfo publicKey(Path file) throws IOException {
    return publicKey(file, InputFile.bytes(file, MAX_BYTES));
  }

  /** Likewise, for a file that has been read. */
  public static SubjectPublicKeyInfo publicKey(Path file, byte[] content) throws IOException {
    List<PemObject> blocks = read(file, content, type -> !type.endsWith("PARAMETERS"));
    try {
      if (!isEncrypted(blocks.get(0))) {
        ASN1Sequence key = ASN1Sequence.getInstance(blocks.get(0).getContent());
        return KeyForm.of(key).publicKey(key);
      }
    } catch (KeyForm.UnknownAlgorithm e) {
      throw new KeyForm.UnknownAlgorithm(file + ": " + e.getMessage());
    } catch (IOException | RuntimeException e) {
      throw notAKey(file, e);
    }
    throw new IOException(
        file + " is encrypted; extract the public key with: openssl pkey -pubout");
  }

  /** Returns the certificates of a file that has been read. There may be none. */
  public static List<Certificate> certificates(Path file, byte[] content) throws IOException {
    List<Certificate> certificates = new ArrayList<>();
    for (PemObject block : read(file, content, type -> type.endsWith("CERTIFICATE"))) {
      try {
        ASN1Sequence top = ASN1Sequence.getInstance(block.getContent());
        if (!block.getType().isEmpty() || KeyForm.of(top) == KeyForm.CERTIFICATE) {
          certificates.add(Certificate.getInstance(top));
        }
      } catch (RuntimeException e) {
        throw notAKey(file, e);
      }
    }
    return certificates;
  }

  /** Returns the error for a file whose key does not parse. */
  public static IOException notAKey(Path file, Exception cause) {
    return new IOException(
        file + " is not a public key, private key or certificate in PEM or DER, or is damaged",
        cause);
  }

  /** Returns the file's first private key, in the form of PKCS#8. */
  public static PrivateKeyInfo privateKey(Path file) throws IOException {
    return privateKey(
        file,
        blocks(file, "PRIVATE KEY").get(0),
        encrypted -> {
          throw new IOException(file + " is encrypted; decrypt it with: openssl pkey");
        });
  }

  /** Opens an encrypted key. */
  public interface Decryptor {
    PrivateKeyInfo decrypt(PemObject block) throws IOException;
  }

  /** Returns the private key in one block of a file. */
  public static PrivateKeyInfo privateKey(Path file, PemObject block, Decryptor decryptor)
      throws IOException {
    try {
      if (!isEncrypted(block)) {
        ASN1Sequence key = ASN1Sequence.getInstance(block.getContent());
        return KeyForm.of(key).privateKey(key);
      }
    } catch (IOException | RuntimeException e) {
      throw new IOException(file + " is not a plain RSA or EC private key, or is damaged", e);
    }
    return decryptor.decrypt(block);
  }

  /** Returns the blocks whose type ends like this, or all of a DER file. There is at least one. */
  public static List<PemObject> blocks(Path file, String type) throws IOException {
    return blocks(file, InputFile.bytes(file, MAX_BYTES), type);
  }

  /** Likewise, for a file that has been read. */
  public static List<PemObject> blocks(Path file, byte[] content, String type) throws IOException {
    List<PemObject> blocks = read(file, content, found -> found.endsWith(type));
    if (blocks.isEmpty()) {
      throw new IOException(file + " is not DER, and has no PEM block of type " + type);
    }
    return blocks;
  }

  private static List<PemObject> read(Path file, byte[] bytes, Predicate<String> wanted)
      throws IOException {
    if (Pem.isDer(bytes)) {
      return List.of(new PemObject("", bytes));
    }
    try {
      return Pem.read(bytes).stream()
          .filter(block -> wanted.test(block.getType()))
          .collect(Collectors.toList());
    } catch (IOException e) {
      throw new IOException(file + " is damaged: " + e.getMessage(), e);
    }
  }

  private static boolean isEncrypted(PemObject block) {
    return !block.getHeaders().isEmpty()
        || KeyForm.of(ASN1Sequence.getInstance(block.getContent())) == KeyForm.ENCRYPTED;
  }
}
