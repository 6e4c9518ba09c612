package org.csprop.bench.rsa;

import java.security.GeneralSecurityException;
import java.security.Signature;
import java.security.SignatureException;
import org.bouncycastle.crypto.digests.SHA256Digest;
import org.bouncycastle.crypto.signers.RSADigestSigner;
import org.csprop.bench.rig.Microbenchmark;
import org.csprop.rsa.Check;
import org.csprop.rsa.Checker;
import org.csprop.rsa.Hash;
import org.csprop.rsa.Proof;
import org.csprop.rsa.ProofException;
import org.csprop.rsa.ProofRequest;
import org.csprop.rsa.Prover;
import org.csprop.rsa.SignatureScheme;
import org.csprop.rsa.Verifier;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;

/**
 * One signature, from its bytes or its proof's bytes to the verdict, hashing included. Both sides
 * reuse their verifier, and both throw on a wrong verdict.
 */
public class VerifyBench extends Microbenchmark {
  @Param({"65537", "65541"})
  long exponent;

  @Param("2048")
  int bits;

  private SignedMessage signed;
  private Verifier witnessVerifier;
  private Verifier paperVerifier;
  private Signature jdkVerifier;
  private final RSADigestSigner lightweight = new RSADigestSigner(new SHA256Digest());
  byte[] witnessProof;
  byte[] paperProof;

  /** Signs the message and makes its proofs. */
  @Setup
  public void setUp() throws GeneralSecurityException {
    signed = SignedMessage.of(bits, exponent);
    jdkVerifier = Signature.getInstance("SHA256withRSA", "SunRsaSign");
    jdkVerifier.initVerify(signed.jdkKey);
    lightweight.init(false, signed.bouncyCastleKey());
    SignatureScheme scheme = SignatureScheme.pkcs1(Hash.SHA256);
    witnessVerifier = Checker.of(Check.WITNESS).verifier(signed.key, scheme);
    paperVerifier = Checker.of(Check.PAPER).verifier(signed.key, scheme);
    witnessProof = Prover.prove(signed.key, signed.signature, ProofRequest.witness()).toBytes();
    paperProof = Prover.prove(signed.key, signed.signature, ProofRequest.paper()).toBytes();
  }

  /** The baseline: the JDK's {@code SHA256withRSA}. */
  @Benchmark
  public void jdk() throws SignatureException {
    jdkVerifier.update(signed.message);
    require(jdkVerifier.verify(signed.signature));
  }

  /** Bouncy Castle's own verifier, without the JCA around it. */
  @Benchmark
  public void bouncyCastle() throws SignatureException {
    lightweight.update(signed.message, 0, signed.message.length);
    require(lightweight.verifySignature(signed.signature));
  }

  /** Our own verifier with no proof, as a device falls back to it. */
  @Benchmark
  public void full() throws SignatureException {
    witnessVerifier.verifyInFull(signed.message, signed.signature);
  }

  /** The witness check. */
  @Benchmark
  public void witness() throws ProofException {
    witnessVerifier.verify(signed.message, Proof.wrap(witnessProof));
  }

  /** The paper's check, which gains nothing for a prime exponent. */
  @Benchmark
  public void paper() throws ProofException {
    paperVerifier.verify(signed.message, Proof.wrap(paperProof));
  }
}
