package org.csprop.rsa;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigInteger;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.bouncycastle.util.BigIntegers;
import org.junit.jupiter.api.Test;

/** A forgery that works under one known prime shows which prime a checker is using. */
class PrimeSourceTest {
  private static final BigInteger FIRST = BigInteger.ONE.shiftLeft(127).nextProbablePrime();
  private static final BigInteger SECOND = FIRST.nextProbablePrime();
  private static final byte[] MESSAGE = {42};
  private static final SignatureScheme PKCS1 = SignatureScheme.pkcs1(Hash.SHA256);

  private final Origin origin = Origin.of(1024, 3);
  private final AtomicLong time = new AtomicLong(Long.MAX_VALUE - 5);

  @Test
  void thePrimeChangesOnItsTimerAndNeverOnAFailure() throws Exception {
    Verifier verifier = verifier(FIRST, SECOND);
    Proof honest = Prover.prove(origin.key(), origin.sign(PKCS1, MESSAGE), ProofRequest.witness());

    for (int i = 0; i < 100; i++) {
      refuses(verifier, forgedFor(SECOND));
    }
    time.addAndGet(Duration.ofHours(1).toNanos() - 1);
    verifier.verify(MESSAGE, forgedFor(FIRST));

    time.incrementAndGet();
    refuses(verifier, forgedFor(FIRST));
    verifier.verify(MESSAGE, forgedFor(SECOND));
    verifier.verify(MESSAGE, honest);
  }

  @Test
  void aCompositeCandidateIsDroppedAndNotSearchedFrom() throws Exception {
    BigInteger composite = FIRST.subtract(BigInteger.TWO);
    Verifier verifier = verifier(composite, SECOND);
    refuses(verifier, forgedFor(FIRST));
    verifier.verify(MESSAGE, forgedFor(SECOND));
  }

  @Test
  void aStuckRandomSourceIsAnError() {
    SecureRandom stuck =
        new SecureRandom() {
          @Override
          public void nextBytes(byte[] bytes) {
            Arrays.fill(bytes, (byte) 0);
          }
        };
    assertThatIllegalStateException()
        .isThrownBy(() -> Checker.witness(stuck, Duration.ofHours(1), time::get))
        .withMessageContaining("random source");
  }

  /** With base 0 the chain ends at −q·N, and whoever knows p can solve for q. */
  private Proof forgedFor(BigInteger p) throws Exception {
    RsaKey key = origin.key();
    BigInteger encoded =
        new BigInteger(1, PKCS1.padding(key)).add(new BigInteger(1, Hash.SHA256.digest(MESSAGE)));
    BigInteger quotient = encoded.negate().multiply(key.modulus().modInverse(p)).mod(p);
    byte[] proof = PlainProof.of(key.modulus(), 2, 3, BigInteger.ZERO);
    BigIntegers.asUnsignedByteArray(quotient, proof, proof.length - key.length(), key.length());
    return Proof.wrap(proof);
  }

  private static void refuses(Verifier verifier, Proof proof) {
    assertThatThrownBy(() -> verifier.verify(MESSAGE, proof)).isInstanceOf(ProofException.class);
  }

  private Verifier verifier(BigInteger... candidates) {
    Deque<BigInteger> script = new ArrayDeque<>(List.of(candidates));
    SecureRandom scripted =
        new SecureRandom() {
          @Override
          public void nextBytes(byte[] bytes) {
            assertThat(bytes).hasSize(16);
            BigIntegers.asUnsignedByteArray(script.remove(), bytes, 0, bytes.length);
          }
        };
    return Checker.witness(scripted, Duration.ofHours(1), time::get).verifier(origin.key(), PKCS1);
  }
}
