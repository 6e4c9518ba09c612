package org.csprop.bench.results;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.csprop.bench.rig.Label;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ResultsTest {
  private static final Label BASE = new Label("signature", "verify", 2048, "jdk", 65537);
  private static final Label OURS = BASE.sibling("witness", 65537);

  private final Results results = new Results(Map.of("Processor", "a board"));

  @TempDir Path dir;

  /** The logarithms are 0, 1 and 2 times ln 2, and t is 4.303 for two degrees of freedom. */
  @Test
  void anIntervalIsStudentsOnTheLogarithms() {
    Estimate estimate = row(BASE, 1, 2, 4).micros();

    assertThat(estimate.value).isCloseTo(2, within(1e-9));
    assertThat(estimate.high).isCloseTo(2 * Math.pow(2, 4.303 / Math.sqrt(3)), within(0.01));
    assertThat(estimate.low * estimate.high).isCloseTo(4, within(1e-9));
    assertThat(row(BASE, 7).micros().low).isNull();
  }

  @Test
  void withThreeRunsEachCountsOnce() {
    for (double micros : new double[] {1, 2, 4}) {
      results.add(row(BASE, micros, micros, micros, micros, micros));
    }
    assertThat(results.rows().get(0).micros().high)
        .isCloseTo(row(BASE, 1, 2, 4).micros().high, within(1e-9));
  }

  @Test
  void aSlowSpellThatFallsOnBothRowsLeavesTheirRatioExact() {
    results.add(new Row(BASE.sibling("openssl", 65537), Profile.NATIVE, Row.WHOLE, Map.of(), 10));
    results.add(row(BASE, 10, 20, 40));
    results.add(row(OURS, 1, 2, 4));

    Estimate gain = results.gain(OURS, Profile.C1).orElseThrow();
    assertThat(List.of(gain.low, gain.value, gain.high))
        .allSatisfy(x -> assertThat(x).isCloseTo(10, within(1e-6)));
    Estimate unpaired = results.gain(BASE.sibling("openssl", 65537), Profile.C1).orElseThrow();
    assertThat(unpaired.value).isCloseTo(2, within(1e-9));
    assertThat(unpaired.low).isNull();
    assertThat(results.gain(OURS, Profile.DEFAULT)).isEmpty();
  }

  @Test
  void filesHoldTheFiguresInAnyLocaleAndNoFormula() throws IOException {
    results.add(row(BASE, 1234.5, 1234.5));
    results.add(row(BASE.sibling("=cmd(\"a\")", 0), 617.25, 617.25));
    Locale before = Locale.getDefault();
    Locale.setDefault(Locale.GERMANY);
    try {
      Results read =
          ResultFiles.read(Files.write(dir.resolve("r.json"), ResultFiles.toJson(results)));

      assertThat(read.setting).isEqualTo(results.setting);
      assertThat(new String(ResultFiles.toCsv(read), UTF_8).lines().skip(2))
          .singleElement()
          .asString()
          .startsWith(
              "signature,verify,2048,\"'=cmd(\"\"a\"\")\",0,c1,,617.25,617.25,617.25,\"jdk, e ="
                  + " 65537\",2");
    } finally {
      Locale.setDefault(before);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "\"version\":2|\"version\":3|has version 3",
        "csprop-results|other|not a file of format",
        "\"rows\"|\"lines\"|is damaged",
        "[[1.0,2.0]]|[[1.0,-2.0]]|is damaged",
        "[[1.0,2.0]]|[[1.0]]|is damaged",
        "\"c1\"|\"c9\"|is damaged",
        "}]}|}|is damaged"
      })
  void aFileThatIsNotOursIsRefusedByName(String from, String to, String words) throws IOException {
    results.add(row(BASE, 3, 4));
    results.add(row(OURS, 1, 2));
    Path file =
        Files.writeString(
            dir.resolve("r.json"),
            new String(ResultFiles.toJson(results), UTF_8).replace(from, to));

    assertThatThrownBy(() -> ResultFiles.read(file))
        .isInstanceOf(IOException.class)
        .hasMessageContainingAll("r.json", words);
  }

  private static Row row(Label label, double... micros) {
    return new Row(label, Profile.C1, Row.WHOLE, Map.of(), micros);
  }
}
