package org.csprop.bench.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.csprop.bench.tls.Turns;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "handshakes",
    description = "Prints the TLS figures beside stock Bouncy Castle, under both JIT profiles.",
    footer = "%nExample:%n  java -jar csprop-bench.jar handshakes --rounds 1")
final class HandshakesCommand implements Callable<Integer> {
  private static final String C1_WARMUP_SECONDS = "3";
  private static final String DEFAULT_WARMUP_SECONDS = "60";
  private static final String MEASURED_SECONDS = "12";

  @Spec CommandSpec spec;

  @Option(
      names = "--rounds",
      paramLabel = "N",
      description = "JVMs per profile; a round takes about 100 seconds (default: 3).")
  int rounds = 3;

  /** Each group's rows by name, with the baseline first. */
  private final Map<String, Map<String, Row>> groups = new LinkedHashMap<>();

  @Override
  public Integer call() throws IOException {
    Rounds.run(spec.commandLine(), rounds, this::measure);
    PrintWriter out = spec.commandLine().getOut();
    groups.forEach(
        (title, rows) -> {
          out.printf("%n%s%n", title);
          Rounds.printSpeedUps(out, new ArrayList<>(rows.values()));
        });
    return 0;
  }

  private void measure(Profile profile) throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of(profile.jvmArguments()));
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), Turns.class.getName()));
    command.add(profile == Profile.C1 ? C1_WARMUP_SECONDS : DEFAULT_WARMUP_SECONDS);
    command.add(MEASURED_SECONDS);
    Process jvm =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    String output = new String(jvm.getInputStream().readAllBytes(), UTF_8);
    if (jvm.onExit().join().exitValue() != 0) {
      throw new IOException("the measuring JVM failed");
    }
    output.lines().map(line -> line.split("\t", 4)).forEach(fields -> add(fields, profile));
  }

  private void add(String[] fields, Profile profile) {
    groups
        .computeIfAbsent(fields[0], title -> new LinkedHashMap<>())
        .computeIfAbsent(
            fields[1] + fields[2], name -> new Row(fields[1], Long.parseLong(fields[2])))
        .samples(profile)
        .add(Double.parseDouble(fields[3]));
  }
}
