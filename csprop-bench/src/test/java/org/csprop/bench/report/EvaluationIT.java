package org.csprop.bench.report;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.csprop.bench.results.Profile;
import org.csprop.bench.results.ResultFiles;
import org.csprop.bench.results.Results;
import org.csprop.bench.rig.Label;
import org.csprop.bench.rig.Ports;
import org.csprop.testkit.Daemon;
import org.csprop.testkit.Needs;
import org.csprop.testkit.Run;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Every row runs, briefly. What is checked is what the files hold, and never a speed. */
@Timeout(600)
class EvaluationIT {
  private static final Path JAR = Path.of("target", "csprop-bench.jar").toAbsolutePath();
  private static final Path SAMPLE = Path.of("src/test/resources/org/csprop/bench/version-1");

  @TempDir Path dir;

  @Test
  void oneCommandWritesEverySubjectThroughAnotherGateway()
      throws IOException, InterruptedException {
    Needs.program("openssl");
    Path emulated =
        Files.writeString(
            dir.resolve("m0.json"), "{\"name\": \"paper-3\", \"cycles\": 480000}\r\n\r\n");
    Run run;
    try (Daemon gateway =
        new Daemon(
            dir,
            log -> log.matches("(?s).*listening on \\S+\n.*"),
            Run.java(),
            "-jar",
            JAR,
            "gateway",
            "--listen",
            "127.0.0.1:0")) {
      String address = gateway.log().replaceFirst("(?s).*listening on (\\S+).*", "$1");
      run =
          jar(
                  "evaluate",
                  "--out",
                  "a b",
                  "--scale",
                  0.01,
                  "--profile",
                  "Default",
                  "--gateway",
                  address,
                  "--arduino",
                  emulated)
              .ok();
    }
    assertThat(run.err()).contains("100% done").doesNotContain("WARN");
    assertHeadline(run.out());

    Results results = ResultFiles.read(dir.resolve("a b/results.json"));
    assertThat(results.setting).containsKeys("Processor", "Java", "OpenSSL", "Gateway");
    assertThat(results.labels("signature", "verify"))
        .extracting(label -> label.bits)
        .contains(1024, 8192);
    assertThat(partsOf(results, new Label("tls", "TLS13, live", 2048, "witness", 65537)))
        .containsExactly("", "ClientHello", "ServerHello", "Finished", "origin", "gateway");
    assertThat(partsOf(results, new Label("tls", "RSA, live", 2048, "stockEcdsa", 0)))
        .contains("Finished")
        .doesNotContain("gateway");
    Label stock = new Label("dnssec", "cache off", 2048, "dnsjava", 65463);
    assertThat(partsOf(results, stock)).containsExactly("", "device", "network");
    assertThat(results.find(stock, Profile.DEFAULT).orElseThrow().sizes)
        .containsEntry("roundTrips", 6L)
        .containsKey(Results.ALLOCATED);
    assertThat(Files.readAllLines(dir.resolve("a b/results.csv")))
        .hasSize(1 + results.rows().size());
    assertThat(Files.readString(dir.resolve("a b/report.md")))
        .contains(
            "Figure 5",
            "Figure 7",
            "Table 4",
            "Table 5",
            "250 kbit/s",
            "1 Gbit/s",
            "## AQ",
            "## LAKE")
        .containsPattern("By the paper's check \\| 71 +\\| +10\\.0")
        .doesNotContain("## Energy", "mJ");

    run("evaluate", "--out", dir.resolve("a b")).isMistake("never overwritten");
  }

  @Test
  void energyJoinsAnEvaluationOnceThereIsALog() throws IOException {
    jar("evaluate", "--out", dir, "--scale", 0.01, "--only", "dnssec", "--profile", "c1").ok();
    jar("energy", "--out", dir, "--hold", 0.1, "--idle", 0.1, "--warm-up", 0.1).ok();
    assertThat(run("report", dir).ok().out()).contains("A cold lookup").doesNotContain("mJ");

    JsonObject schedule =
        JsonParser.parseString(Files.readString(dir.resolve("schedule.json"))).getAsJsonObject();
    double start = schedule.get("start").getAsDouble();
    StringBuilder log = new StringBuilder("\ufeffElapsed (ms);Power (mW)\r\n");
    for (int millis = 0;
        millis < 1000 * (schedule.get("end").getAsDouble() - start) + 600;
        millis += 2) {
      double now = start - 0.3 + millis / 1e3;
      boolean isBusy =
          schedule.getAsJsonArray("holds").asList().stream()
              .map(hold -> hold.getAsJsonObject())
              .anyMatch(
                  hold ->
                      hold.get("start").getAsDouble() <= now
                          && now < hold.get("end").getAsDouble());
      log.append(millis).append(isBusy ? ";3500,0\r\n" : ";2000,0\r\n");
    }
    Path meter = Files.writeString(dir.resolve("meter.csv"), log);

    assertThat(run("report", dir, "--meter", meter).ok().out())
        .containsPattern("witness, e = 65537 .*\\| 3\\.50 \\| +2\\.00 \\|");
    assertThat(Files.readAllLines(dir.resolve("energy.csv"))).hasSize(1 + 10);
    assertThat(Files.readString(dir.resolve("report.md")))
        .contains("## Energy", "resolver's cache off, C1");
  }

  @Test
  void filesOfVersion1StillMakeAReport() throws IOException {
    for (String name : List.of("results.json", "schedule.json", "energy.json")) {
      Files.copy(SAMPLE.resolve(name), dir.resolve(name));
    }
    assertThat(run("report", dir).ok().out())
        .containsPattern("the JDK +\\| +20\\.0")
        .contains("Energy for one operation", " 900 ");

    Path meter =
        Files.writeString(
            dir.resolve("meter.csv"),
            IntStream.range(0, 61)
                .mapToObj(second -> second + ",4\n")
                .collect(Collectors.joining()));
    assertThat(run("report", dir, "--meter", meter, "--offset", 0).ok().out()).contains(" 1,200 ");
  }

  @Test
  void soDoResultsOfVersion2() throws IOException {
    Files.copy(SAMPLE.resolveSibling("version-2/results.json"), dir.resolve("results.json"));
    assertThat(run("report", dir).ok().out())
        .contains("32-bit")
        .containsPattern("Bouncy Castle +\\| +3\\.00");
  }

  @Test
  void theThirtyTwoBitProfileNeedsSuchARuntime() throws IOException {
    run("evaluate", "--java32", System.getProperty("java.home"))
        .isMistake("not the home of a 32-bit");
    Path home =
        Path.of(
            Objects.requireNonNullElseGet(
                System.getenv("CSPROP_I386"),
                () -> Needs.missing("Debian's i386 runtime (scripts/test fetches it)")),
            "usr/lib/jvm/default-java");
    jar(
            "evaluate",
            "--out",
            dir,
            "--scale",
            0.01,
            "--only",
            "dnssec",
            "--profile",
            "32-bit",
            "--java32",
            home)
        .ok();
    assertThat(ResultFiles.read(dir.resolve("results.json")).profiles())
        .containsExactly(Profile.BITS_32);
  }

  @Test
  void mistakesGetOneLineAndLoseNothing() throws IOException {
    run("evaluate", "--quick", "--full").isMistake("not both");
    run("evaluate", "--only", "dns").isMistake("--only");
    run("evaluate", "--profile", "c2").isMistake("default or c1");
    run("evaluate", "--rounds", 0).isMistake("--rounds");
    run("evaluate", "--scale", "NaN").isMistake("--scale");
    run("evaluate", "--gateway", "127.0.0.1:" + (Daemon.freePort() - Ports.COUNT + 1))
        .isMistake("no gateway at");
    run("energy", "--hold", 0).isMistake("--hold");
    run("report", dir).isMistake("has no results.json");
    run("report", dir, "--meter", "log.csv").isMistake("run the energy command");

    Path mine = Files.writeString(dir.resolve("report.md"), "my notes");
    run("evaluate", "--out", dir).isMistake("report.md already exists");
    run("evaluate", "--out", mine).isMistake("cannot make the directory");
    assertThat(mine).hasContent("my notes");
  }

  private static void assertHeadline(String summary) {
    assertThat(summary)
        .contains("a b/report.html")
        .containsPattern("One P-256 signature +\\| native OpenSSL")
        .containsPattern("under com, resolver's cache off +\\| no proofs");
    assertThat(summary.lines().filter(line -> line.contains("no proofs"))).hasSize(7);
  }

  private static List<String> partsOf(Results results, Label label) {
    return results.rows().stream()
        .filter(row -> row.label.equals(label))
        .map(row -> row.part)
        .toList();
  }

  private Run jar(Object... args) {
    return Run.jar(dir, "csprop-bench.jar", args);
  }

  private static Run run(Object... args) {
    return Run.inProcess(new BenchMain(), args);
  }
}
