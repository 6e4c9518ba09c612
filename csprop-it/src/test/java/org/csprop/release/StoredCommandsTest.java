package org.csprop.release;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.csprop.bench.report.BenchMain;
import org.csprop.cli.Commands;
import org.csprop.cli.CspropMain;
import org.csprop.dnssec.cli.ResolverMain;
import org.csprop.dnssec.cli.ValidatorMain;
import org.csprop.tls.cli.TlsMain;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;
import picocli.CommandLine.ParseResult;

/** The commands, options and config files that users rely on, which japicmp cannot see. */
class StoredCommandsTest {
  private static final Path SAMPLE = Path.of("src/test/resources/org/csprop/release/version-1");
  private static final Map<String, Class<?>> MAINS =
      Map.of(
          "csprop", CspropMain.class,
          "csprop-resolver", ResolverMain.class,
          "csprop-validator", ValidatorMain.class,
          "csprop-tls", TlsMain.class,
          "csprop-bench", BenchMain.class);

  @ParameterizedTest
  @ValueSource(strings = {"version-1", "version-2"})
  void everyCommandKeepsItsOptions(String version) throws Exception {
    assertThat(Files.readAllLines(SAMPLE.resolveSibling(version).resolve("commands.txt")))
        .isNotEmpty()
        .allSatisfy(
            line -> {
              List<String> path = List.of(line.split(":")[0].split(" "));
              CommandLine command = main(path.get(0));
              for (String name : path.subList(1, path.size())) {
                assertThat(command.getSubcommands()).containsKey(name);
                command = command.getSubcommands().get(name);
              }
              assertThat(command.getCommandSpec().optionsMap())
                  .containsKeys(line.split(": ")[1].split(" "));
            });
  }

  @ParameterizedTest
  @CsvSource({
    "resolver, serve, --upstream, 9.9.9.9:53 149.112.112.112:53",
    "validator, serve, --clock-grace, 600",
    "tls, gateway, --allow, 127.0.0.0/8 ::1 192.168.1.0/24"
  })
  void aConfigFileIsRead(String service, String command, String option, String values)
      throws Exception {
    String file = SAMPLE.resolve(service + ".conf").toString();
    ParseResult parsed =
        main("csprop-" + service).parseArgs(command, "--config", file).subcommand();
    assertThat(parsed.matchedOption(option).originalStringValues())
        .containsExactly(values.split(" "));
  }

  private static CommandLine main(String name) throws Exception {
    return Commands.of(CommandLine.defaultFactory().create(MAINS.get(name)));
  }
}
