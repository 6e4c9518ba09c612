package org.csprop.bench.report;

import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.csprop.bench.energy.Metering;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "report",
    description = "Writes a directory's report again. With a meter's log, it adds the energy.",
    footer = {"%nExample:", "  java -jar csprop-bench.jar report pi --meter log.csv"})
final class ReportCommand implements Callable<Integer> {
  @Spec CommandSpec spec;

  @Parameters(paramLabel = "DIR", description = "The --out of evaluate, or of energy.")
  Path directory;

  @Option(
      names = "--meter",
      paramLabel = "FILE",
      description = "A power meter's CSV of time and watts, logged during the energy command.")
  @Nullable Path meter;

  @Option(
      names = "--offset",
      paramLabel = "SECONDS",
      description = "How far into the log the first idle spell began (default: find it).")
  @Nullable Double offset;

  @Option(
      names = "--time-column",
      paramLabel = "COLUMN",
      description = "Its name, or its number from 1 (default: find it).")
  @Nullable String timeColumn;

  @Option(names = "--power-column", paramLabel = "COLUMN", description = "Likewise.")
  @Nullable String powerColumn;

  @Override
  public Integer call() throws IOException {
    Folder folder = new Folder(directory);
    if (meter != null) {
      folder.save(Metering.of(folder.schedule(), meter, timeColumn, powerColumn, offset), meter);
    } else if (offset != null || timeColumn != null || powerColumn != null) {
      throw new IllegalArgumentException("--offset and the columns go with --meter FILE");
    }
    folder.writeReport(spec.commandLine().getOut());
    return 0;
  }
}
