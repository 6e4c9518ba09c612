package org.csprop.ops;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Reads users' files, within a limit and with errors that name the file and the cause. */
public final class InputFile {
  private InputFile() {}

  /** Opens a file, which may be a pipe. */
  public static InputStream open(Path file) throws IOException {
    if (Files.isDirectory(file)) {
      throw new IOException(file + " is a directory; name a file");
    }
    try {
      return Files.newInputStream(file);
    } catch (NoSuchFileException e) {
      throw new IOException(file + " does not exist; check the path", e);
    } catch (AccessDeniedException e) {
      throw new IOException("no permission to read " + file, e);
    }
  }

  /** Reads a whole file, and refuses one of more than {@code maxBytes}. */
  public static byte[] bytes(Path file, int maxBytes) throws IOException {
    try (InputStream in = open(file)) {
      byte[] bytes = in.readNBytes(maxBytes + 1);
      if (bytes.length > maxBytes) {
        throw new IOException(file + " is larger than the limit of " + maxBytes + " bytes");
      }
      return bytes;
    }
  }

  /** Reads a text file as {@link #decode} does. */
  public static String text(Path file, int maxBytes) throws IOException {
    return decode(bytes(file, maxBytes));
  }

  /**
   * Decodes UTF-8, or UTF-16 with a byte-order mark. Marks are dropped, lines end in LF, and
   * no-break spaces become plain ones.
   */
  public static String decode(byte[] bytes) {
    int mark = bytes.length < 2 ? 0 : (bytes[0] & 0xff) << 8 | (bytes[1] & 0xff);
    return new String(bytes, mark == 0xfffe || mark == 0xfeff ? UTF_16 : UTF_8)
        .replace("\ufeff", "")
        .replace("\r\n", "\n")
        .replace('\r', '\n')
        .replace('\u00a0', ' ');
  }
}
