package org.csprop.tls.cli;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.Certificate;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.bouncycastle.asn1.pkcs.Pfx;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.openssl.PEMEncryptedKeyPair;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.bc.BcPEMDecryptorProvider;
import org.bouncycastle.pkcs.PKCS8EncryptedPrivateKeyInfo;
import org.bouncycastle.pkcs.PKCSException;
import org.bouncycastle.pkcs.jcajce.JcePKCSPBEInputDecryptorProviderBuilder;
import org.bouncycastle.util.io.pem.PemObject;
import org.bouncycastle.util.io.pem.PemWriter;
import org.csprop.ops.Pem;
import org.csprop.ops.io.InputFile;
import org.csprop.ops.io.KeyFile;
import org.csprop.tls.pki.Credentials;
import org.csprop.tls.testbed.Identity;
import org.jspecify.annotations.Nullable;

/**
 * A file with a client's chain, its key or both, which may be under a password. Bouncy Castle
 * decrypts it, since the JDK lacks several of OpenSSL's ciphers, and passwords outside ASCII.
 */
final class ClientKeyFile {
  /** The names are curl's. */
  enum Form {
    PEM,
    DER,
    P12
  }

  final Path path;
  final Form form;
  private final byte[] content;
  private final Supplier<Optional<char[]>> password;
  private @Nullable Identity bundle;

  /** The password is asked for only if it is needed. */
  ClientKeyFile(Path path, Supplier<Optional<char[]>> password) throws IOException {
    this.path = path;
    this.password = password;
    content = InputFile.bytes(path, KeyFile.MAX_BYTES);
    form = isPkcs12(content) ? Form.P12 : Pem.isDer(content) ? Form.DER : Form.PEM;
  }

  List<X509Certificate> chain() throws IOException {
    return form == Form.P12 ? bundle().chain() : Credentials.certificates(path, content);
  }

  PrivateKey key() throws IOException {
    if (form == Form.P12) {
      return bundle().key();
    }
    PemObject block = KeyFile.blocks(path, content, "PRIVATE KEY").get(0);
    return Credentials.privateKey(KeyFile.privateKey(path, block, this::decrypt), path);
  }

  private PrivateKeyInfo decrypt(PemObject block) throws IOException {
    char[] secret = password.get().orElseThrow(this::needsPassword);
    try {
      if (block.getHeaders().isEmpty()) {
        return new PKCS8EncryptedPrivateKeyInfo(block.getContent())
            .decryptPrivateKeyInfo(
                new JcePKCSPBEInputDecryptorProviderBuilder()
                    .setProvider(new BouncyCastleProvider())
                    .build(secret));
      }
      StringWriter clean = new StringWriter();
      try (PemWriter writer = new PemWriter(clean)) {
        writer.writeObject(block);
      }
      return ((PEMEncryptedKeyPair) new PEMParser(new StringReader(clean.toString())).readObject())
          .decryptKeyPair(new BcPEMDecryptorProvider(secret))
          .getPrivateKeyInfo();
    } catch (IOException | PKCSException | RuntimeException e) {
      throw wrongPassword(e);
    }
  }

  private Identity bundle() throws IOException {
    if (bundle == null) {
      bundle = openBundle();
    }
    return bundle;
  }

  /** A bundle is often exported with an empty password, which only the JDK takes. */
  private Identity openBundle() throws IOException {
    try {
      KeyStore store = KeyStore.getInstance("PKCS12");
      char[] secret = new char[0];
      if (!opens(store, secret)) {
        store = KeyStore.getInstance("PKCS12", new BouncyCastleProvider());
        secret = password.get().orElseThrow(this::needsPassword);
        if (!opens(store, secret)) {
          throw wrongPassword(null);
        }
      }
      for (String alias : Collections.list(store.aliases())) {
        Certificate[] own = store.getCertificateChain(alias);
        if (own != null) {
          List<X509Certificate> chain = new ArrayList<>();
          for (Certificate certificate : own) {
            chain.add(Credentials.certificate(certificate.getEncoded()));
          }
          PrivateKeyInfo key = PrivateKeyInfo.getInstance(store.getKey(alias, secret).getEncoded());
          return new Identity(Credentials.privateKey(key, path), chain);
        }
      }
    } catch (GeneralSecurityException e) {
      throw wrongPassword(e);
    }
    throw new IOException(path + " holds no encrypted private key with its certificate");
  }

  private boolean opens(KeyStore store, char[] secret) throws GeneralSecurityException {
    try {
      store.load(new ByteArrayInputStream(content), secret);
      return true;
    } catch (IOException | RuntimeException e) {
      return false;
    }
  }

  private static boolean isPkcs12(byte[] content) {
    try {
      return Pfx.getInstance(content) != null;
    } catch (RuntimeException e) {
      return false;
    }
  }

  private IOException needsPassword() {
    return new IOException(path + " is encrypted; give its password with --pass");
  }

  private IOException wrongPassword(@Nullable Exception cause) {
    return new IOException("the password of " + path + " is wrong, or the file is damaged", cause);
  }

  @Override
  public String toString() {
    return path.toString();
  }
}
