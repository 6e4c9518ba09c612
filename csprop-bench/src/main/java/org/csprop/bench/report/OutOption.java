package org.csprop.bench.report;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The {@code --out} option of the commands that measure. */
final class OutOption {
  @Option(
      names = "--out",
      paramLabel = "DIR",
      description = "Where to write (default: a new directory in bench-results).")
  @Nullable Path directory;

  /** Makes the directory, and refuses it before any work if it has this measurement already. */
  Folder prepare(String measurement) throws IOException {
    String now =
        DateTimeFormatter.ofPattern("yyyy-MM-dd-HHmmss", Locale.ROOT)
            .format(LocalDateTime.now(ZoneId.systemDefault()));
    Path path = directory != null ? directory : Path.of("bench-results", now);
    try {
      Files.createDirectories(path);
    } catch (FileSystemException e) {
      throw new IOException("cannot make the directory " + path + "; choose another --out", e);
    }
    if (!Files.isWritable(path)) {
      throw new IOException("no permission to write in " + path + "; choose another --out");
    }
    Folder folder = new Folder(path);
    folder.checkFree(measurement);
    return folder;
  }
}
