package org.csprop.bench.tls;

import java.io.IOException;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.SecureRandom;
import java.security.cert.X509Certificate;
import java.security.spec.ECGenParameterSpec;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.bouncycastle.crypto.params.AsymmetricKeyParameter;
import org.bouncycastle.crypto.util.PrivateKeyFactory;
import org.bouncycastle.tls.AbstractTlsServer;
import org.bouncycastle.tls.Certificate;
import org.bouncycastle.tls.CertificateEntry;
import org.bouncycastle.tls.CipherSuite;
import org.bouncycastle.tls.SignatureScheme;
import org.bouncycastle.tls.TlsCredentials;
import org.bouncycastle.tls.TlsServerProtocol;
import org.bouncycastle.tls.TlsUtils;
import org.bouncycastle.tls.crypto.TlsCryptoParameters;
import org.bouncycastle.tls.crypto.impl.bc.BcDefaultTlsCredentialedDecryptor;
import org.bouncycastle.tls.crypto.impl.bc.BcDefaultTlsCredentialedSigner;
import org.bouncycastle.tls.crypto.impl.bc.BcTlsCrypto;
import org.csprop.rsa.SignaturePropagation;
import org.csprop.tls.testbed.Identity;
import org.csprop.tls.testbed.Issuer;
import org.slf4j.LoggerFactory;

/** A Bouncy Castle server on loopback, whose leaf is two intermediates below its root. */
final class Origin implements AutoCloseable {
  static final String NAME = "www.example.com";
  static final InetSocketAddress ANY_PORT =
      new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

  private static final SecureRandom RANDOM = new SecureRandom();

  final X509Certificate root;
  private final BcTlsCrypto crypto = new BcTlsCrypto(RANDOM);
  private final List<CertificateEntry> chain = new ArrayList<>();
  private final AsymmetricKeyParameter key;
  private final boolean isRsa;
  private final ServerSocket listener = new ServerSocket(0, 1, ANY_PORT.getAddress());

  private Origin(Supplier<KeyPair> keys) throws IOException, GeneralSecurityException {
    Instant now = Instant.now();
    Issuer issuer = new Issuer(now.minusSeconds(60), now.plus(Duration.ofDays(1)), RANDOM);
    Identity top = issuer.authority("Example Root CA", keys.get(), null);
    Identity upper = issuer.authority("Example Policy CA", keys.get(), top);
    Identity lower = issuer.authority("Example Issuing CA", keys.get(), upper);
    Identity leaf = issuer.server(List.of(NAME), keys.get(), lower);
    root = top.certificate();
    for (X509Certificate certificate : leaf.chain()) {
      chain.add(new CertificateEntry(crypto.createCertificate(certificate.getEncoded()), null));
    }
    key = PrivateKeyFactory.createKey(leaf.key().getEncoded());
    isRsa = leaf.key().getAlgorithm().equals("RSA");
  }

  static Origin rsa(long exponent) throws IOException, GeneralSecurityException {
    return new Origin(
        () -> SignaturePropagation.keyGen(2048, BigInteger.valueOf(exponent), RANDOM));
  }

  static Origin ecdsa() throws IOException, GeneralSecurityException {
    KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
    generator.initialize(new ECGenParameterSpec("secp256r1"));
    return new Origin(generator::generateKeyPair);
  }

  /** Returns the client's end of a new connection, whose input goes on the tape. */
  Socket connect(Tape tape) throws IOException {
    Socket client = tape.recorder();
    client.connect(listener.getLocalSocketAddress());
    Socket accepted = listener.accept();
    new Thread(() -> serve(accepted)).start();
    return client;
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }

  private void serve(Socket socket) {
    try (socket) {
      var protocol = new TlsServerProtocol(socket.getInputStream(), socket.getOutputStream());
      protocol.accept(new Server());
      protocol.getInputStream().readAllBytes();
    } catch (IOException e) {
      LoggerFactory.getLogger(Origin.class).debug("the client has gone", e);
    }
  }

  private final class Server extends AbstractTlsServer {
    Server() {
      super(crypto);
    }

    @Override
    protected int[] getSupportedCipherSuites() {
      return new int[] {
        CipherSuite.TLS_AES_128_GCM_SHA256,
        CipherSuite.TLS_RSA_WITH_AES_128_GCM_SHA256,
        isRsa
            ? CipherSuite.TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256
            : CipherSuite.TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256
      };
    }

    @Override
    public TlsCredentials getCredentials() {
      Certificate certificate =
          new Certificate(
              TlsUtils.isTLSv13(context) ? new byte[0] : null,
              chain.toArray(CertificateEntry[]::new));
      if (selectedCipherSuite == CipherSuite.TLS_RSA_WITH_AES_128_GCM_SHA256) {
        return new BcDefaultTlsCredentialedDecryptor(crypto, certificate, key);
      }
      int scheme =
          isRsa ? SignatureScheme.rsa_pss_rsae_sha256 : SignatureScheme.ecdsa_secp256r1_sha256;
      return new BcDefaultTlsCredentialedSigner(
          new TlsCryptoParameters(context),
          crypto,
          key,
          certificate,
          SignatureScheme.getSignatureAndHashAlgorithm(scheme));
    }
  }
}
