package org.csprop.bench.report;

import java.io.IOException;
import org.csprop.cli.Commands;
import org.openjdk.jmh.Main;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/** The entry point of {@code csprop-bench.jar}: a subcommand, or else JMH's own arguments. */
@Command(
    name = "csprop-bench",
    description =
        "Measures CSProp beside its baselines. Other arguments go to JMH, and so does -h.",
    mixinStandardHelpOptions = true,
    scope = ScopeType.INHERIT,
    subcommands = {
      EvaluateCommand.class,
      GatewayCommand.class,
      EnergyCommand.class,
      ReportCommand.class,
      TablesCommand.Ratios.class,
      TablesCommand.Handshakes.class,
      TablesCommand.Aq.class,
      ChecksCommand.class,
      VectorsCommand.class
    },
    footer = {
      "%nExamples:",
      "  java -jar csprop-bench.jar evaluate",
      "  java -jar csprop-bench.jar VerifyBench -p exponent=65537"
    })
public final class BenchMain {
  BenchMain() {}

  /** Runs a subcommand or JMH. */
  public static void main(String[] args) throws IOException {
    CommandLine line = Commands.of(new BenchMain());
    String first = args.length == 0 ? "" : args[0];
    if (line.getSubcommands().containsKey(first) || first.matches("--help|--version")) {
      System.exit(line.execute(args));
    }
    Main.main(args);
  }
}
