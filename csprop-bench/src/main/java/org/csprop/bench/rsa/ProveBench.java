package org.csprop.bench.rsa;

import java.security.GeneralSecurityException;
import org.csprop.bench.rig.Microbenchmark;
import org.csprop.rsa.Proof;
import org.csprop.rsa.ProofException;
import org.csprop.rsa.ProofRequest;
import org.csprop.rsa.Prover;
import org.csprop.rsa.RsaKey;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;

/** The gateway's cost of one proof, with nothing cached for the signature or the key. */
public class ProveBench extends Microbenchmark {
  @Param({"65537", "65541"})
  long exponent;

  @Param("2048")
  int bits;

  private SignedMessage signed;

  /** Signs a message. */
  @Setup
  public void setUp() throws GeneralSecurityException {
    signed = SignedMessage.of(bits, exponent);
  }

  /** A proof with quotients. */
  @Benchmark
  public Proof witness() throws ProofException {
    return Prover.prove(freshKey(), signed.signature, ProofRequest.witness());
  }

  /** The base alone, which for a prime exponent is the signature itself. */
  @Benchmark
  public Proof paper() throws ProofException {
    return Prover.prove(freshKey(), signed.signature, ProofRequest.paper());
  }

  private RsaKey freshKey() {
    return RsaKey.ofWeak(signed.key.modulus(), signed.key.exponent());
  }
}
