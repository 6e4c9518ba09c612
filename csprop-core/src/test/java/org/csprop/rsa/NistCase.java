package org.csprop.rsa;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.csprop.testkit.Needs;

/** One case from a file of NIST CAVP. */
public record NistCase(RsaKey key, Hash hash, byte[] message, byte[] signature, boolean valid) {
  /** Some of the altered messages have an odd number of digits. */
  private static byte[] hex(String digits) {
    return HexFormat.of().parseHex(digits.length() % 2 == 0 ? digits : "0" + digits);
  }

  public static List<NistCase> read(String file) throws IOException {
    List<NistCase> cases = new ArrayList<>();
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
            new NistCase(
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
