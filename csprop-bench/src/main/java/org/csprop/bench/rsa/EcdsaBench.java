package org.csprop.bench.rsa;

import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.Signature;
import java.security.SignatureException;
import org.bouncycastle.crypto.Signer;
import org.bouncycastle.crypto.digests.SHA256Digest;
import org.bouncycastle.crypto.signers.DSADigestSigner;
import org.bouncycastle.crypto.signers.ECDSASigner;
import org.bouncycastle.crypto.util.PublicKeyFactory;
import org.csprop.bench.rig.Microbenchmark;
import org.csprop.bench.rig.StoredKeys;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Setup;

/** One ECDSA signature on P-256 with SHA-256, by a verifier that is reused. */
public class EcdsaBench extends Microbenchmark {
  private final byte[] message = new byte[128];
  private final Signer lightweight = new DSADigestSigner(new ECDSASigner(), new SHA256Digest());
  private Signature verifier;
  private byte[] signature;

  /** Signs the message. */
  @Setup
  public void setUp() throws GeneralSecurityException, IOException {
    KeyPair pair = StoredKeys.p256().get();
    verifier = Signature.getInstance("SHA256withECDSA");
    verifier.initSign(pair.getPrivate());
    verifier.update(message);
    signature = verifier.sign();
    verifier.initVerify(pair.getPublic());
    lightweight.init(false, PublicKeyFactory.createKey(pair.getPublic().getEncoded()));
  }

  /** The JDK's. */
  @Benchmark
  public void jdk() throws SignatureException {
    verifier.update(message);
    VerifyBench.require(verifier.verify(signature));
  }

  /** Bouncy Castle's. */
  @Benchmark
  public void bouncyCastle() throws SignatureException {
    lightweight.update(message, 0, message.length);
    VerifyBench.require(lightweight.verifySignature(signature));
  }

  int signatureLength() {
    return signature.length;
  }
}
