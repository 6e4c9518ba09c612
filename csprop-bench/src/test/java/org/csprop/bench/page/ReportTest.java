package org.csprop.bench.page;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Map;
import java.util.Optional;
import org.csprop.bench.results.Profile;
import org.csprop.bench.results.Results;
import org.csprop.bench.results.Row;
import org.csprop.bench.rig.Label;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReportTest {
  private static final Label JDK = new Label("signature", "verify", 2048, "jdk", 65537);

  /** 8,000 more bits for 80 µs less work pay above 100 Mbit/s. */
  @Test
  void aCheckWinsOnlyWhereItsBytesCostLessThanItSaves() {
    LinkSpeeds.Cost plain = new LinkSpeeds.Cost(JDK, 100, 250);
    LinkSpeeds.Cost proved = new LinkSpeeds.Cost(JDK, 20, 1250);

    assertThat(proved.millisAt(250e3)).isCloseTo(40.02, within(1e-9));
    assertThat(proved.beats(plain)).isEqualTo("above 100 Mbit/s");
    assertThat(plain.beats(proved)).isEqualTo("below 100 Mbit/s");
    assertThat(new LinkSpeeds.Cost(JDK, 101, 251).beats(plain)).isEqualTo("never");
    assertThat(new LinkSpeeds.Cost(JDK, 99, 250).beats(plain)).isEqualTo("always");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"1|1.00", "0.07219|0.0722", "99.96|100", "12345.6|12,300", "-2.5|-2.50"})
  void figuresHaveThreeDigits(double value, String shown) {
    assertThat(Cell.number(value)).isEqualTo(shown);
  }

  @Test
  void itShowsWhatWasMeasuredAndNothingElse() {
    Report report = report("a board", "witness");

    assertThat(report.summary())
        .containsPattern("One RSA-2048 signature \\| the JDK \\| +20\\.0 \\|");
    assertThat(report.toMarkdown())
        .contains("## One operation", "a board")
        .doesNotContain("## Energy", "mJ", "## LAKE", "Default JIT");
  }

  @Test
  void textStaysTextAndThePageLoadsNothing() {
    String hostile = "</script><img src=x onerror=\"alert(1)\">|\n# [a](b)";
    Report report = report(hostile, hostile);
    String page = report.toHtml();
    String ours = page.substring(0, page.indexOf("<script>"));

    assertThat(ours)
        .contains("&lt;img src=x onerror=&quot;alert", "class=\"chart\"")
        .doesNotContain("<img", "</script>", "http", "<link");
    assertThat(page.split("</script>", -1)).hasSize(3);
    assertThat(report.toMarkdown()).contains("\\<img", "\\|").doesNotContain("\n# ", "[a]");
  }

  private static Report report(String processor, String name) {
    Results results = new Results(Map.of("Processor", processor));
    results.add(new Row(JDK, Profile.C1, Row.WHOLE, Map.of(), 40));
    results.add(new Row(JDK.sibling(name, 65537), Profile.C1, Row.WHOLE, Map.of(), 2));
    return new Report(results, Optional.empty());
  }
}
