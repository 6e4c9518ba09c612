package org.csprop.bench.results;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** In the tables, a tilde ends a line and a backtick is a double quote. */
class EmulatedCyclesTest {
  private static final String FIRST = "{`name`: `paper-3`, `cycles`: 480, `ram`: 2916}";
  private static final String SECOND = "{`name`: `wolfssl`, `cycles`: 4000}";

  @TempDir Path dir;

  @ParameterizedTest
  @ValueSource(
      strings = {
        FIRST + "~" + SECOND + "~",
        "\ufeff" + FIRST + "\r~" + SECOND + "\r~",
        "# my board~~  " + FIRST + " ~\t~  // a peer~" + SECOND + " # its own RSA",
        "{`NAME`: `Paper-3`, `Cycles`: 480}~" + SECOND,
        FIRST + "~" + SECOND + "~" + FIRST
      })
  void howItWasSavedChangesNothing(String text) throws IOException {
    assertThat(read(text)).isEqualTo(Map.of("paper-3", 480L, "wolfssl", 4000L));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "# nothing~|has no rows",
        "building~" + FIRST + "|line 1: it is not one flat JSON object",
        FIRST + "~~{`name`: `wolfssl`, `cyc|line 3: it is not one flat JSON object",
        FIRST + SECOND + "|line 1: it is not one flat JSON object",
        "null|line 1: a row needs a name",
        "{`cycles`: 480}|line 1: a row needs a name",
        "{`name`: `paper-3`, `cycles`: 4.8}|whole cycles above 0",
        "{`name`: `paper-3`, `cycles`: -480}|whole cycles above 0",
        FIRST + "~{`name`: `paper-3`, `cycles`: 481}|line 2: paper-3 had other cycles"
      })
  void aMistakeGetsItsLineAndCause(String text, String words) {
    assertThatIOException().isThrownBy(() -> read(text)).withMessageContainingAll("m0.json", words);
  }

  private Map<String, Long> read(String text) throws IOException {
    return EmulatedCycles.read(
        Files.writeString(dir.resolve("m0.json"), text.replace('~', '\n').replace('`', '"')));
  }
}
