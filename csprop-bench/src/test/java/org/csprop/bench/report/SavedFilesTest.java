package org.csprop.bench.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.csprop.testkit.Run;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** What {@code report} makes of files that have been through an editor. */
class SavedFilesTest {
  private static final Path SAMPLE = Path.of("src/test/resources/org/csprop/bench/version-1");

  /** The sample schedule holds its workload from 15 to 45 s. */
  private static final String LOG =
      IntStream.rangeClosed(0, 60)
          .mapToObj(second -> second + (second >= 15 && second <= 45 ? ",3500\n" : ",2000\n"))
          .collect(Collectors.joining("", "Time (s),Power (mW)\n", ""));

  @TempDir Path dir;

  static Stream<Named<UnaryOperator<String>>> editors() {
    return Stream.of(
        Named.of("CRLF", text -> text.replace("\n", "\r\n")),
        Named.of("a byte-order mark", text -> "\ufeff" + text),
        Named.of("comments", text -> "# mine\n" + text.replace("\n", "\n// checked\n")),
        Named.of("blank lines", text -> "\n" + text.replace("\n", "\n \n\n")));
  }

  @ParameterizedTest
  @MethodSource("editors")
  void howTheyWereSavedChangesNothing(UnaryOperator<String> editor) throws IOException {
    save(UnaryOperator.identity());
    List<String> clean = List.of(report(), reportWithLog());
    save(editor);

    assertThat(List.of(report(), reportWithLog())).isEqualTo(clean);
    assertThat(clean.get(1)).contains(" 1,050 ");
  }

  @ParameterizedTest
  @CsvSource({
    "results.json, emulatedCycles",
    "results.json, exponent",
    "schedule.json, operations",
    "energy.json, idleWatts"
  })
  void aFieldInOtherLetterCaseIsNamedAndNotTakenAsZero(String file, String field)
      throws IOException {
    save(UnaryOperator.identity());
    Path path = dir.resolve(file);
    Files.writeString(path, Files.readString(path).replace(field, field.toUpperCase(Locale.ROOT)));

    Run run = file.equals("schedule.json") ? run("--meter", dir.resolve("log.csv")) : run();
    run.isMistake(file + " is damaged: the field \"" + field + "\"");
  }

  private void save(UnaryOperator<String> editor) throws IOException {
    for (String name : List.of("results.json", "schedule.json", "energy.json")) {
      Files.writeString(dir.resolve(name), editor.apply(Files.readString(SAMPLE.resolve(name))));
    }
    Files.writeString(dir.resolve("log.csv"), editor.apply(LOG));
  }

  private String report() {
    return run().ok().out();
  }

  private String reportWithLog() {
    return run("--meter", dir.resolve("log.csv")).ok().out();
  }

  private Run run(Object... options) {
    return Run.inProcess(
        new BenchMain(), Stream.concat(Stream.of("report", dir), Stream.of(options)).toArray());
  }
}
