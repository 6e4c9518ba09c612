package org.csprop.rsa;

import static java.math.BigInteger.ONE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigInteger;
import java.security.SignatureException;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class VerifierTest {
  private static final byte[] MESSAGE = "open the door".getBytes(UTF_8);
  private static final SignatureScheme PKCS1 = SignatureScheme.pkcs1(Hash.SHA256);
  private static final SignatureScheme PSS = SignatureScheme.pss(Hash.SHA256);
  private static final List<Checker> BOTH =
      List.of(Checker.of(Check.WITNESS), Checker.of(Check.PAPER));

  /** With 1030 bits, base + N and result + N still fit in L bytes. */
  private final Origin origin = Origin.of(1030, 65541);

  private final RsaKey key = origin.key();
  private final BigInteger n = key.modulus();

  @ParameterizedTest
  @CsvSource({
    "65541, 3, 3, 776",
    "65541, 5, 7, 1288",
    "65541, 22, 65541, 4872",
    "65463, 3, 3, 776",
    "65537, 3, 65537, 4616",
    "3, 3, 3, 776"
  })
  void theGatewayPicksTheLeastUsableFactor(long e, long min, long lowExponent, int size)
      throws Exception {
    Origin big = Origin.of(2048, e);
    ProofRequest request = ProofRequest.witness().withMinExponent(min);
    Proof proof = Prover.prove(big.key(), big.sign(PKCS1, MESSAGE), request);

    assertThat(proof.lowExponent()).isEqualTo(lowExponent);
    assertThat(proof.size()).isEqualTo(size);
    assertThat(Prover.proofSize(big.key(), request)).hasValue(size);
    for (Checker checker : BOTH) {
      Verifier verifier = checker.withMinExponent(min).verifier(big.key(), PKCS1);
      verifier.verify(MESSAGE, proof);
      assertThatThrownBy(() -> verifier.verify(new byte[1], proof))
          .isInstanceOf(ProofException.class);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void noChangedByteOfAWitnessPasses(int flags) throws Exception {
    byte[] proof = PlainProof.of(n, flags, 3, base(PKCS1));
    Verifier verifier = BOTH.get(0).verifier(key, PKCS1);
    verifier.verify(MESSAGE, Proof.wrap(proof));
    for (int i = 0; i < proof.length; i++) {
      byte[] changed = proof.clone();
      changed[i] ^= (byte) (1 << i % 8);
      assertThatThrownBy(() -> verifier.verify(MESSAGE, Proof.wrap(changed)), "byte " + i)
          .isInstanceOf(ProofException.class);
    }
  }

  @Test
  void everyOtherLengthIsRefused() throws Exception {
    byte[] proof = PlainProof.of(n, 2, 3, base(PKCS1));
    for (int length = 0; length < proof.length + 2 * key.length(); length++) {
      if (length != proof.length) {
        refused(PKCS1, Arrays.copyOf(proof, length), "bytes");
      }
    }
  }

  @Test
  void anExponentOfOneCannotForge() {
    byte[] encoded = PKCS1.padding(key);
    System.arraycopy(Hash.SHA256.digest(MESSAGE), 0, encoded, encoded.length - 32, 32);
    refused(PKCS1, PlainProof.of(n, 2, 1, new BigInteger(1, encoded)), "below the minimum");
  }

  @ParameterizedTest
  @CsvSource({"0, below the minimum", "2, below the minimum", "6, divide", "5, divide"})
  void badExponentsAreRefused(long lowExponent, String cause) throws Exception {
    refused(PKCS1, PlainProof.of(n, 2, lowExponent, base(PKCS1)), cause);
  }

  @Test
  void aTrueRootUnderANonDivisorIsRefused() throws Exception {
    RsaKey otherExponent = RsaKey.of(n, BigInteger.valueOf(65537));
    Proof proof = Proof.wrap(PlainProof.of(n, 2, 3, base(PKCS1)));
    for (Checker checker : BOTH) {
      assertThatThrownBy(() -> checker.verifier(otherExponent, PKCS1).verify(MESSAGE, proof))
          .hasMessageContaining("does not divide");
    }
  }

  @Test
  void theDevicesMinimumHolds() throws Exception {
    Proof proof = Proof.wrap(PlainProof.of(n, 2, 3, base(PKCS1)));
    for (Checker checker : BOTH) {
      Verifier verifier = checker.withMinExponent(5).verifier(key, PKCS1);
      assertThatThrownBy(() -> verifier.verify(MESSAGE, proof))
          .hasMessageContaining("minimum of 5");
      assertThatIllegalArgumentException().isThrownBy(() -> checker.withMinExponent(1));
    }
  }

  @Test
  void numbersPastTheModulusAreRefused() throws Exception {
    refused(PKCS1, PlainProof.of(n, 2, 3, base(PKCS1).add(n)), "base is not below");
    refused(PSS, PlainProof.of(n, 3, 3, base(PSS), ONE), "result is not below");
    byte[] past = key.toBytes(new BigInteger(1, origin.sign(PKCS1, MESSAGE)).add(n));
    assertThatThrownBy(() -> BOTH.get(0).verifier(key, PKCS1).verifyInFull(MESSAGE, past))
        .isInstanceOf(SignatureException.class);
    assertThatThrownBy(() -> Prover.prove(key, past, ProofRequest.witness()))
        .hasMessageContaining("not below the modulus");
  }

  @Test
  void aWellPaddedResultMustAlsoEndTheChain() throws Exception {
    for (SignatureScheme scheme : List.of(PKCS1, PSS)) {
      byte[] honest = PlainProof.of(n, 3, 3, base(scheme));
      byte[] forged = PlainProof.of(n, 3, 3, BigInteger.TEN.pow(300));
      System.arraycopy(honest, 8 + key.length(), forged, 8 + key.length(), key.length());
      refused(scheme, forged, "does not show");
    }
  }

  @Test
  void aTrueChainMustAlsoEndInThePadding() {
    refused(PKCS1, PlainProof.of(n, 3, 3, BigInteger.TEN.pow(300)), "does not show");
    refused(PSS, PlainProof.of(n, 3, 3, BigInteger.TEN.pow(300)), "does not show");
  }

  @Test
  void aWrongResultFailsBesideAGoodBase() throws Exception {
    byte[] proof = PlainProof.of(n, 3, 3, base(PKCS1));
    proof[8 + 2 * key.length() - 1] ^= 1;
    refused(PKCS1, proof, "does not show");
  }

  @Test
  void everyByteOfBothEncodingsIsChecked() throws Exception {
    for (SignatureScheme scheme : List.of(PKCS1, PSS)) {
      byte[] encoded = key.toBytes(base(scheme).modPow(BigInteger.valueOf(3), n));
      for (int i = 0; i < encoded.length; i++) {
        byte[] changed = encoded.clone();
        changed[i] ^= 1;
        byte[] signature = origin.signRaw(changed);
        ProofRequest request = ProofRequest.witness().withResult();
        refused(scheme, Prover.prove(key, signature, request).toBytes(), "does not show");
      }
    }
  }

  @Test
  void theGatewayCannotPickTheCheck() throws Exception {
    Proof bare = Proof.wrap(PlainProof.of(n, 0, 3, base(PKCS1)));
    Checker.of(Check.PAPER).verifier(key, PKCS1).verify(MESSAGE, bare);
    assertThatThrownBy(() -> BOTH.get(0).verifier(key, PKCS1).verify(MESSAGE, bare))
        .hasMessageContaining("no quotients");
    assertThatThrownBy(() -> Checker.of(Check.FULL).verifier(key, PKCS1).verify(MESSAGE, bare))
        .hasMessageContaining("takes no proofs");
    refused(PKCS1, PlainProof.of(n, 6, 3, base(PKCS1)), "unknown flags");
    refused(PSS, PlainProof.of(n, 2, 3, base(PSS)), "no result");
  }

  @Test
  void theWitnessStopsWhereItsSoundnessDoes() throws Exception {
    // 1024 · 2^37 is the bound.
    Origin within = Origin.of(1024, (1L << 37) - 25);
    Proof proof = Prover.prove(within.key(), within.sign(PKCS1, MESSAGE), ProofRequest.witness());
    BOTH.get(0).verifier(within.key(), PKCS1).verify(MESSAGE, proof);

    long e = (1L << 37) + 9;
    Origin past = Origin.of(1024, e);
    byte[] signature = past.sign(PKCS1, MESSAGE);
    Proof honest =
        Proof.wrap(PlainProof.of(past.key().modulus(), 2, e, new BigInteger(1, signature)));
    BOTH.get(1).verifier(past.key(), PKCS1).verify(MESSAGE, honest);
    assertThatThrownBy(() -> BOTH.get(0).verifier(past.key(), PKCS1).verify(MESSAGE, honest))
        .hasMessageContaining("too large for the witness");
    assertThat(Prover.proofSize(past.key(), ProofRequest.witness())).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {1024, 1025, 1026, 1031})
  void pssWorksAtEveryByteBoundaryAndSalt(int bits) throws Exception {
    Origin odd = Origin.of(bits, 65537);
    for (int salt : new int[] {0, 32, (bits + 6) / 8 - 34}) {
      SignatureScheme exact = SignatureScheme.pss(Hash.SHA256, salt);
      Proof proof =
          Prover.prove(odd.key(), odd.sign(exact, MESSAGE), ProofRequest.witness().withResult());
      BOTH.get(0).verifier(odd.key(), PSS).verify(MESSAGE, proof);
      BOTH.get(0).verifier(odd.key(), exact).verify(MESSAGE, proof);
      Verifier otherSalt = BOTH.get(0).verifier(odd.key(), SignatureScheme.pss(Hash.SHA256, 20));
      assertThatThrownBy(() -> otherSalt.verify(MESSAGE, proof)).isInstanceOf(ProofException.class);
    }
  }

  @ParameterizedTest
  @EnumSource(Hash.class)
  void aProofHoldsUnderItsOwnHashOnly(Hash signed) throws Exception {
    byte[] signature = origin.sign(SignatureScheme.pkcs1(signed), MESSAGE);
    Proof proof = Prover.prove(key, signature, ProofRequest.witness());
    for (Hash hash : Hash.values()) {
      Verifier verifier = BOTH.get(0).verifier(key, SignatureScheme.pkcs1(hash));
      if (hash == signed) {
        verifier.verify(MESSAGE, proof);
      } else {
        assertThatThrownBy(() -> verifier.verify(MESSAGE, proof))
            .isInstanceOf(ProofException.class);
      }
    }
  }

  private BigInteger base(SignatureScheme scheme) throws Exception {
    BigInteger signature = new BigInteger(1, origin.sign(scheme, MESSAGE));
    return SignaturePropagation.prop(key, BigInteger.valueOf(3), signature);
  }

  private void refused(SignatureScheme scheme, byte[] proof, String cause) {
    for (Checker checker : BOTH) {
      assertThatThrownBy(() -> checker.verifier(key, scheme).verify(MESSAGE, Proof.wrap(proof)))
          .isInstanceOf(ProofException.class)
          .hasMessageContaining(cause);
    }
  }
}
