package org.csprop.bench.report;

import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "handshakes",
    description = "Prints the TLS figures beside stock Bouncy Castle, under both JIT profiles.",
    footer = "%nExample:%n  java -jar csprop-bench.jar handshakes --rounds 1")
final class HandshakesCommand implements Callable<Integer> {
  private static final int C1_WARMUP_SECONDS = 1;
  private static final int DEFAULT_WARMUP_SECONDS = 10;

  @Spec CommandSpec spec;

  @Option(
      names = "--rounds",
      paramLabel = "N",
      description = "Passes over all rows, of about six minutes each (default: 3).")
  int rounds = 3;

  private final List<Group> groups =
      List.of(
          new Group("first", "TLS13", "witness 65541", "witness 65537", "full 65537"),
          new Group("first", "ECDHE", "witness 65541", "witness 65537"),
          new Group(
              "first", "RSA", "witness 65541", "paper 65541", "witness 65537", "stockEcdsa 0"),
          new Group("warm", "TLS13", "witness 65541", "witness 65537"),
          new Group("warm", "RSA", "witness 65541", "stockEcdsa 0"));

  @Override
  public Integer call() throws IOException {
    Rounds.run(
        spec.commandLine(),
        rounds,
        profile -> {
          int warmup = profile == Profile.C1 ? C1_WARMUP_SECONDS : DEFAULT_WARMUP_SECONDS;
          for (Group group : groups) {
            for (Row row : group.rows) {
              row.measure(profile, warmup);
            }
          }
        });
    for (Group group : groups) {
      PrintWriter out = spec.commandLine().getOut();
      out.printf("%n%s%n", group.title);
      Rounds.printSpeedUps(out, group.rows);
    }
    return 0;
  }

  /** One handshake in one state of the caches: the stock client, and those set beside it. */
  private static final class Group {
    final String title;
    final List<Row> rows = new ArrayList<>();

    Group(String caches, String handshake, String... methodsAndExponents) {
      title = "handshake=" + handshake + ", caches=" + caches;
      Map<String, String> parameters = Map.of("caches", caches, "handshake", handshake);
      rows.add(new Row("HandshakeBench.stock", 65537, parameters));
      for (String text : methodsAndExponents) {
        String[] words = text.split(" ", 2);
        rows.add(new Row("HandshakeBench." + words[0], Long.parseLong(words[1]), parameters));
      }
    }
  }
}
