package org.csprop.bench.results;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Describes the hardware and software in use. It leaves out the host's name. */
public final class Machine {
  private Machine() {}

  /** Returns the facts by name, with the time now. */
  public static Map<String, String> describe() {
    Map<String, String> facts = new LinkedHashMap<>();
    facts.put("Started", Instant.now().truncatedTo(ChronoUnit.SECONDS).toString());
    fromProc("cpuinfo", "Model").ifPresent(board -> facts.put("Board", board));
    String processor =
        fromProc("cpuinfo", "model name")
            .or(() -> fromProc("cpuinfo", "Hardware"))
            .orElse("unnamed");
    facts.put(
        "Processor", processor + ", " + Runtime.getRuntime().availableProcessors() + " cores");
    fromProc("meminfo", "MemTotal").ifPresent(memory -> facts.put("Memory", memory));
    facts.put("System", properties("os.name", "os.version", "os.arch"));
    facts.put("Java", properties("java.vm.name", "java.runtime.version"));
    return facts;
  }

  private static String properties(String... names) {
    return Stream.of(names).map(System::getProperty).collect(Collectors.joining(" "));
  }

  /** Returns nothing on a system other than Linux. */
  private static Optional<String> fromProc(String file, String key) {
    try (Stream<String> lines = Files.lines(Path.of("/proc", file))) {
      return lines
          .map(line -> line.split("\\s*:\\s*", 2))
          .filter(pair -> pair.length == 2 && pair[0].equals(key))
          .map(pair -> pair[1])
          .findFirst();
    } catch (IOException | UncheckedIOException e) {
      return Optional.empty();
    }
  }
}
