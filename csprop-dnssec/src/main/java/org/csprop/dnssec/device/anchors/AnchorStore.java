package org.csprop.dnssec.device.anchors;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.csprop.ops.anchors.AnchorFormats;
import org.csprop.ops.io.InputFile;
import org.csprop.ops.io.OutputFile;
import org.jspecify.annotations.Nullable;

/**
 * A state file, held by one owner. It is replaced whole, and only while it reads as a state. One
 * that cannot be locked, as on a read-only disk, is read all the same and locked when it is
 * written.
 *
 * <p>A write goes to {@code .NAME.csprop-new}, which is synced and renamed, and a lock on {@code
 * .NAME.csprop-lock} keeps a second validator out. The file is written when a key changes state, or
 * when an inception has moved by a day.
 */
public final class AnchorStore implements Closeable {
  /** On POSIX, closing any channel to a file drops the process's lock, so none opens twice. */
  private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

  /** Another validator holds the file. */
  static final class InUse extends IOException {
    private static final long serialVersionUID = 1L;

    private InUse(Path file) {
      super(file + " is in use by another validator; give each its own state file");
    }
  }

  final Path file;
  private AnchorState stored = AnchorState.EMPTY;
  private @Nullable FileChannel lock;
  private boolean closed;

  private AnchorStore(Path file) {
    this.file = file;
  }

  public static AnchorStore open(Path named) throws IOException {
    Path file = resolve(named);
    // A mistaken path gets no lock file beside it.
    read(file);
    if (!HELD.add(file)) {
      throw new InUse(file);
    }
    AnchorStore store = new AnchorStore(file);
    try {
      store.lock = lockIfWritable(file);
      store.stored = read(file);
      return store;
    } catch (IOException e) {
      store.close();
      throw e;
    }
  }

  /** Returns what the file holds, which is empty only if there is no file. */
  synchronized AnchorState stored() {
    return stored;
  }

  /** Stores a state, unless it differs too little from the stored one. */
  public synchronized void write(AnchorState state) throws IOException {
    if (!state.isWorthStoringOver(stored)) {
      return;
    }
    if (closed) {
      throw new IOException(file + " is closed");
    }
    byte[] content = AnchorStateFormat.format(state).getBytes(UTF_8);
    if (content.length > AnchorFormats.MAX_FILE_BYTES) {
      throw new IOException(file + " would be larger than 1 MiB; manage fewer zones");
    }
    // Whatever else has taken the file's place since the start is left alone.
    read(file);
    if (lock == null) {
      lock = lockLate();
    }
    OutputFile.replaceDurably(file, content);
    stored = state;
  }

  @Override
  public synchronized void close() throws IOException {
    if (!closed) {
      closed = true;
      try {
        if (lock != null) {
          lock.close();
        }
      } finally {
        HELD.remove(file);
      }
    }
  }

  /** While the file was not held, another validator may have stored a revocation in it. */
  private FileChannel lockLate() throws IOException {
    FileChannel channel = lock(file);
    try {
      if (read(file).isWorthStoringOver(stored)) {
        throw new IOException("another validator has changed " + file + "; restart to read it");
      }
      return channel;
    } catch (IOException e) {
      channel.close();
      throw e;
    }
  }

  private static @Nullable FileChannel lockIfWritable(Path file) throws InUse {
    try {
      return lock(file);
    } catch (InUse e) {
      throw e;
    } catch (IOException e) {
      // The first write fails in the same way, and reports it.
      return null;
    }
  }

  private static Path resolve(Path named) throws IOException {
    if (Files.exists(named)) {
      return named.toRealPath();
    }
    if (Files.isSymbolicLink(named)) {
      throw new IOException(named + " is a link to a file that does not exist; restore that file");
    }
    OutputFile.checkAbsent(named);
    return named.toAbsolutePath().resolveSibling("").toRealPath().resolve(named.getFileName());
  }

  static AnchorState read(Path file) throws IOException {
    if (Files.notExists(file, NOFOLLOW_LINKS)) {
      return AnchorState.EMPTY;
    }
    if (Files.exists(file) && !Files.isRegularFile(file)) {
      throw new IOException(file + " is not a regular file; name one for the anchor state");
    }
    try {
      return AnchorStateFormat.parse(InputFile.text(file, AnchorFormats.MAX_FILE_BYTES));
    } catch (IllegalArgumentException e) {
      throw new IOException(file + ": " + e.getMessage(), e);
    }
  }

  /** The lock is on a file of its own, since each write gives the state a new inode. */
  private static FileChannel lock(Path file) throws IOException {
    Path lockFile = file.resolveSibling("." + file.getFileName() + ".csprop-lock");
    FileChannel channel;
    try {
      channel = FileChannel.open(lockFile, CREATE, WRITE, NOFOLLOW_LINKS);
    } catch (AccessDeniedException e) {
      throw new IOException("no permission to write " + lockFile, e);
    }
    try {
      if (channel.tryLock() == null) {
        throw new InUse(file);
      }
      return channel;
    } catch (IOException e) {
      channel.close();
      throw e;
    }
  }
}
