package org.csprop.bench.rsa;

import static org.csprop.bench.rig.Exponents.PAPERS;
import static org.csprop.bench.rig.Exponents.USUAL;

import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.security.spec.MGF1ParameterSpec;
import javax.crypto.Cipher;
import javax.crypto.spec.OAEPParameterSpec;
import javax.crypto.spec.PSource;
import org.bouncycastle.crypto.InvalidCipherTextException;
import org.bouncycastle.crypto.digests.SHA256Digest;
import org.bouncycastle.crypto.encodings.OAEPEncoding;
import org.bouncycastle.crypto.engines.RSAEngine;
import org.bouncycastle.crypto.params.ParametersWithRandom;
import org.csprop.bench.rig.Microbenchmark;
import org.csprop.rsa.CiphertextPropagation;
import org.csprop.rsa.RsaKey;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;

/** RSA-OAEP of 32 bytes with SHA-256: the peers' whole encryption, and the device's half. */
public class EncryptBench extends Microbenchmark {
  private static final BigInteger LOW_EXPONENT = BigInteger.valueOf(3);

  @Param("2048")
  int bits;

  private final SecureRandom random = new SecureRandom();
  private final byte[] message = new byte[32];
  private final OAEPEncoding oaep = new OAEPEncoding(new RSAEngine(), new SHA256Digest());
  private Cipher cipher;
  private RsaKey factored;

  /** Loads the keys. */
  @Setup
  public void setUp() throws GeneralSecurityException {
    SignedMessage usual = SignedMessage.of(bits, USUAL);
    var sha256 =
        new OAEPParameterSpec(
            "SHA-256", "MGF1", MGF1ParameterSpec.SHA256, PSource.PSpecified.DEFAULT);
    cipher = Cipher.getInstance("RSA/ECB/OAEPPadding");
    cipher.init(Cipher.ENCRYPT_MODE, usual.jdkKey, sha256, random);
    oaep.init(true, new ParametersWithRandom(usual.bouncyCastleKey(), random));
    factored = SignedMessage.of(bits, PAPERS).key;
  }

  /** The baseline, with e = 65537. */
  @Benchmark
  public byte[] jdk() throws GeneralSecurityException {
    return cipher.doFinal(message);
  }

  /** Bouncy Castle, with e = 65537. */
  @Benchmark
  public byte[] bouncyCastle() throws InvalidCipherTextException {
    return oaep.processBlock(message, 0, message.length);
  }

  /** The device's half, with e = 65463 and e_low = 3. */
  @Benchmark
  public BigInteger paper() {
    return CiphertextPropagation.enc(factored, LOW_EXPONENT, message, random);
  }
}
