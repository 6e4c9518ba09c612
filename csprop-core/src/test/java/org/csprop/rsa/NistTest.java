package org.csprop.rsa;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.csprop.testkit.Needs;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NistTest {
  private static final Checker WITNESS = Checker.of(Check.WITNESS);
  private static final Checker PAPER = Checker.of(Check.PAPER);

  private record Case(RsaKey key, Hash hash, byte[] message, byte[] signature, boolean valid) {}

  @ParameterizedTest
  @CsvSource({
    "SigVer15_186-3.rsp, 45, 225",
    "SigVerPSS_186-3.rsp, 45, 225",
    "SigGen15_186-2.txt, 250, 0",
    "SigGen15_186-3.txt, 80, 0"
  })
  void everyCaseGetsItsListedVerdict(String file, int valid, int invalid) throws IOException {
    boolean pss = file.contains("PSS");
    List<Case> cases = read(file);
    assertThat(cases).hasSize(valid + invalid).filteredOn(Case::valid).hasSize(valid);

    int byPaper = 0;
    for (Case c : cases) {
      String label = file + " case " + cases.indexOf(c);
      assertThat(accepts(WITNESS, c, pss)).as("witness, " + label).isEqualTo(c.valid);
      assertThat(accepts(Checker.of(Check.FULL), c, pss)).as("full, " + label).isEqualTo(c.valid);
      if (c.key.smallFactor(3).isPresent()) {
        assertThat(accepts(PAPER, c, pss)).as("paper, " + label).isEqualTo(c.valid);
        byPaper++;
      }
    }
    // Every key in the 186-2 file has e = 65537.
    assertThat(byPaper > 0).isEqualTo(!file.contains("186-2"));
  }

  private static boolean accepts(Checker checker, Case c, boolean pss) {
    SignatureScheme scheme = pss ? SignatureScheme.pss(c.hash) : SignatureScheme.pkcs1(c.hash);
    Verifier verifier = checker.verifier(c.key, scheme);
    try {
      if (checker.check() == Check.FULL) {
        verifier.verifyInFull(c.message, c.signature);
      } else {
        ProofRequest request = checker.request().orElseThrow();
        verifier.verify(
            c.message, Prover.prove(c.key, c.signature, pss ? request.withResult() : request));
      }
      return true;
    } catch (GeneralSecurityException e) {
      return false;
    }
  }

  /** Some of the altered messages have an odd number of digits. */
  private static byte[] hex(String digits) {
    return HexFormat.of().parseHex(digits.length() % 2 == 0 ? digits : "0" + digits);
  }

  private static List<Case> read(String file) throws IOException {
    List<Case> cases = new ArrayList<>();
    Map<String, String> fields = new HashMap<>();
    String lastField = file.startsWith("SigVer") ? "Result" : "S";
    for (String line : Files.readAllLines(Needs.data("cavp/" + file))) {
      String[] pair = line.strip().split(" = ", 2);
      if (pair.length == 2) {
        fields.put(pair[0], pair[1]);
      }
      if (pair[0].equals(lastField)) {
        RsaKey key =
            RsaKey.of(new BigInteger(fields.get("n"), 16), new BigInteger(fields.get("e"), 16));
        cases.add(
            new Case(
                key,
                Hash.valueOf(fields.get("SHAAlg")),
                hex(fields.get("Msg")),
                hex(fields.get("S")),
                fields.getOrDefault("Result", "P").startsWith("P")));
      }
    }
    return cases;
  }
}
