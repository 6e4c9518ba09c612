package org.csprop.rsa;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.security.GeneralSecurityException;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NistTest {
  private static final Checker WITNESS = Checker.of(Check.WITNESS);
  private static final Checker PAPER = Checker.of(Check.PAPER);

  @ParameterizedTest
  @CsvSource({
    "SigVer15_186-3.rsp, 45, 225",
    "SigVerPSS_186-3.rsp, 45, 225",
    "SigGen15_186-2.txt, 250, 0",
    "SigGen15_186-3.txt, 80, 0"
  })
  void everyCaseGetsItsListedVerdict(String file, int valid, int invalid) throws IOException {
    boolean pss = file.contains("PSS");
    List<NistCase> cases = NistCase.read(file);
    assertThat(cases).hasSize(valid + invalid).filteredOn(NistCase::valid).hasSize(valid);

    int byPaper = 0;
    for (NistCase c : cases) {
      String label = file + " case " + cases.indexOf(c);
      assertThat(accepts(WITNESS, c, pss)).as("witness, " + label).isEqualTo(c.valid());
      assertThat(accepts(Checker.of(Check.FULL), c, pss)).as("full, " + label).isEqualTo(c.valid());
      if (c.key().smallFactor(3).isPresent()) {
        assertThat(accepts(PAPER, c, pss)).as("paper, " + label).isEqualTo(c.valid());
        byPaper++;
      }
    }
    // Every key in the 186-2 file has e = 65537.
    assertThat(byPaper > 0).isEqualTo(!file.contains("186-2"));
  }

  private static boolean accepts(Checker checker, NistCase c, boolean pss) {
    SignatureScheme scheme = pss ? SignatureScheme.pss(c.hash()) : SignatureScheme.pkcs1(c.hash());
    Verifier verifier = checker.verifier(c.key(), scheme);
    try {
      if (checker.check() == Check.FULL) {
        verifier.verifyInFull(c.message(), c.signature());
      } else {
        ProofRequest request = checker.request().orElseThrow();
        verifier.verify(
            c.message(),
            Prover.prove(c.key(), c.signature(), pss ? request.withResult() : request));
      }
      return true;
    } catch (GeneralSecurityException e) {
      return false;
    }
  }
}
