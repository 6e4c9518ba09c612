package org.csprop.cli.rsa;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.csprop.ops.Pem;
import org.csprop.ops.Text;
import org.csprop.ops.io.InputFile;
import org.csprop.ops.io.KeyFile;
import org.csprop.ops.io.OutputFile;
import picocli.CommandLine.Option;

/** The {@code --out} option of commands whose output can be made again. */
public final class OutputOption {
  /** PEM, or one of BIND's key files. */
  private static final Pattern KEY_TEXT =
      Pattern.compile("(?i)-----BEGIN |Private-key-format:|\\sDNSKEY\\s");

  @Option(
      names = "--out",
      required = true,
      paramLabel = "FILE",
      description = "Where to write. An older file is replaced, unless it is an input or a key.")
  Path file;

  public void write(byte[] content, Path... inputs) throws IOException {
    if (Files.isRegularFile(file)) {
      for (Path input : inputs) {
        if (Files.isSameFile(file, input)) {
          throw new IOException(file + " is also an input; choose another name for --out");
        }
      }
      if (holdsKey()) {
        throw new IOException(file + " holds a key or certificate; choose another name for --out");
      }
    }
    OutputFile.replace(file, content);
  }

  private boolean holdsKey() throws IOException {
    try (InputStream in = InputFile.open(file)) {
      byte[] head = in.readNBytes(KeyFile.MAX_BYTES);
      return Pem.isDer(head) || KEY_TEXT.matcher(Text.of(head)).find();
    }
  }
}
