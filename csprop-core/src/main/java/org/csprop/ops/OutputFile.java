package org.csprop.ops;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import java.util.UUID;

/** Writes files whole or not at all, with errors that name the file and the cause. */
public final class OutputFile {
  private OutputFile() {}

  /** Refuses a path that is taken, before any slow work is spent on it. */
  public static void checkAbsent(Path file) throws IOException {
    if (Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
      throw taken(file);
    }
  }

  /** Creates a file, and never overwrites one. */
  public static void create(Path file, byte[] content) throws IOException {
    write(file, file, content);
  }

  /** Creates a file with mode 0600, and never overwrites one. */
  public static void createSecret(Path file, byte[] content) throws IOException {
    if (file.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      var ownerOnly = PosixFilePermissions.fromString("rw-------");
      write(file, file, content, PosixFilePermissions.asFileAttribute(ownerOnly));
    } else {
      write(file, file, content);
    }
  }

  /** Creates a file or replaces it in one step. A device or a pipe is just written to. */
  public static void replace(Path file, byte[] content) throws IOException {
    if (Files.isDirectory(file)) {
      throw new IOException(file + " is a directory; name a file");
    }
    if (Files.exists(file) && !Files.isRegularFile(file)) {
      Files.write(file, content);
      return;
    }
    Path target = Files.exists(file) ? file.toRealPath() : file;
    Path temporary = target.resolveSibling(".csprop-" + UUID.randomUUID());
    write(temporary, file, content);
    try {
      Files.move(temporary, target, ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(temporary);
    }
  }

  private static void write(Path file, Path shown, byte[] content, FileAttribute<?>... attributes)
      throws IOException {
    FileChannel channel;
    try {
      channel = FileChannel.open(file, Set.of(CREATE_NEW, WRITE), attributes);
    } catch (FileAlreadyExistsException e) {
      throw taken(shown);
    } catch (NoSuchFileException e) {
      throw new IOException("the directory of " + shown + " does not exist; create it first", e);
    } catch (AccessDeniedException e) {
      throw new IOException("no permission to write " + shown, e);
    }
    try (channel) {
      ByteBuffer buffer = ByteBuffer.wrap(content);
      while (buffer.hasRemaining()) {
        channel.write(buffer);
      }
      channel.force(true);
    } catch (IOException e) {
      Files.deleteIfExists(file);
      throw new IOException("cannot write " + shown + ": " + e.getMessage(), e);
    }
  }

  private static IOException taken(Path file) {
    return new IOException(file + " already exists and is never overwritten; choose another name");
  }
}
