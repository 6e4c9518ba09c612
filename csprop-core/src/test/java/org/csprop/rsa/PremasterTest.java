package org.csprop.rsa;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigInteger;
import java.util.Arrays;
import javax.crypto.Cipher;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PremasterTest {
  private static final Origin ORIGIN = Origin.of(2048, 65541);
  private static final byte[] SECRET = Hash.SHA384.digest(new byte[0]);

  @ParameterizedTest
  @CsvSource({"WITNESS,65541", "WITNESS,65463", "PAPER,65541", "WITNESS,9"})
  void theJdkDecryptsWhatAGatewayCompletes(Check check, long exponent) throws Exception {
    Origin origin = Origin.of(2048, exponent);
    for (int seed = 0; seed < 10; seed++) {
      Premaster premaster = start(Checker.of(check), origin, seed);
      byte[] ciphertext =
          premaster.accept(Prover.complete(origin.key(), premaster.request().orElseThrow()));
      assertThat(decrypt(origin, ciphertext)).isEqualTo(SECRET);
      assertThat(premaster.finishAlone()).isEqualTo(ciphertext);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "FULL,65541,3",
    "WITNESS,65537,3",
    "WITNESS,3,3",
    "PAPER,65541,300",
    "WITNESS,3298534883331,3"
  })
  void nothingIsSentWhereAGatewayCannotHelp(Check check, long exponent, long min) throws Exception {
    Origin origin = Origin.of(2048, exponent);
    Premaster premaster = start(Checker.of(check).withMinExponent(min), origin, 1);
    assertThat(premaster.request()).isEmpty();
    assertThat(decrypt(origin, premaster.finishAlone())).isEqualTo(SECRET);
  }

  @Test
  void theWitnessRefusesAnyChangedByte() throws Exception {
    Premaster premaster = start(Checker.of(Check.WITNESS), ORIGIN, 1);
    byte[] honest = Prover.complete(ORIGIN.key(), premaster.request().orElseThrow()).toBytes();
    for (int i = 0; i < honest.length; i++) {
      byte[] changed = honest.clone();
      changed[i] ^= 1;
      assertThatThrownBy(() -> premaster.accept(Proof.wrap(changed)))
          .isInstanceOf(ProofException.class);
    }
  }

  @Test
  void aTrueChainOfAnotherBaseOrExponentOrWithNoQuotientsIsRefused() throws Exception {
    Checker checker = Checker.of(Check.WITNESS);
    Premaster premaster = start(checker, ORIGIN, 1);
    byte[] otherBase = start(checker, ORIGIN, 2).request().orElseThrow();
    byte[] otherExponent = premaster.request().orElseThrow();
    otherExponent[7] = 7;
    byte[] noQuotients = premaster.request().orElseThrow();
    noQuotients[0] = 1;
    for (byte[] request : new byte[][] {otherBase, otherExponent, noQuotients}) {
      Proof completion = Prover.complete(ORIGIN.key(), request);
      assertThatThrownBy(() -> premaster.accept(completion)).isInstanceOf(ProofException.class);
    }
  }

  @Test
  void aGatewayRefusesAMalformedRequest() {
    byte[] request = start(Checker.of(Check.PAPER), ORIGIN, 1).request().orElseThrow();
    byte[] noResult = request.clone();
    noResult[0] = 0;
    byte[] nothingLeft = request.clone();
    System.arraycopy(BigInteger.valueOf(65541).toByteArray(), 0, nothingLeft, 5, 3);
    for (byte[] bad : new byte[][] {noResult, nothingLeft, Arrays.copyOf(request, 100), {}}) {
      assertThatThrownBy(() -> Prover.complete(ORIGIN.key(), bad))
          .isInstanceOf(ProofException.class);
    }
  }

  @Test
  void onlyAPremasterIsTaken() {
    Checker checker = Checker.of(Check.PAPER);
    assertThatThrownBy(() -> checker.encryptPremaster(ORIGIN.key(), new byte[5], Origin.seeded(1)))
        .hasMessageContaining("48 bytes");
  }

  private static Premaster start(Checker checker, Origin origin, int seed) {
    return checker.encryptPremaster(origin.key(), SECRET, Origin.seeded(seed));
  }

  private static byte[] decrypt(Origin origin, byte[] ciphertext) throws Exception {
    Cipher cipher = Cipher.getInstance("RSA/ECB/PKCS1Padding");
    cipher.init(Cipher.DECRYPT_MODE, origin.secret());
    return cipher.doFinal(ciphertext);
  }
}
