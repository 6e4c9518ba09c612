package org.csprop.lake;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.bouncycastle.util.encoders.Hex;
import org.csprop.lake.LakeException.Reason;
import org.csprop.ops.Printable;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A directory of one-time keys. Each is recorded on disk as spent before it is handed out, so none
 * signs twice, whatever crashes. Safe for many threads, and for many processes on one machine.
 *
 * <p>Each batch belongs to one pool, and the keys of a pool that was copied or restored are left
 * out. <b>It cannot tell that a snapshot of its disk was rolled back or cloned.</b>
 *
 * <p>A batch's file is left out until it is whole. After a copy is put back, each batch whose
 * record was replaced or removed is left out, and if the register was, so is each unused batch. The
 * pool then gets a new id.
 */
public final class Pool implements Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(Pool.class);

  /** The most keys that one write to the ledger spends, and so the most that a stop wastes. */
  private static final int MAX_RESERVED = 1024;

  /** Reservations grow until each lasts this long, so a quiet server reserves one key at a time. */
  private static final long RESERVATION_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

  final Ledger ledger;
  private final LakeSuite suite;
  private final Path directory;
  private final Supplier<Instant> clock;

  private @Nullable Reservation reserved;
  private int wanted = 1;
  private long reservedAt = System.nanoTime() - 2 * RESERVATION_NANOS;
  private List<String> reported = List.of();
  private boolean closed;

  Pool(LakeSuite suite, Path directory, Supplier<Instant> clock) throws IOException {
    if (!Files.isDirectory(directory)) {
      throw new IOException(
          "the pool " + directory + " is not a directory; make one with lake generate");
    }
    if (!Files.isWritable(directory)) {
      throw new IOException("no permission to write in the pool " + directory);
    }
    if (!directory.getFileSystem().supportedFileAttributeViews().contains("unix")) {
      throw new IOException("the pool " + directory + " must be on a Unix file system");
    }
    this.suite = suite;
    this.directory = directory;
    this.clock = clock;
    ledger = new Ledger(directory);
    // Looking binds the batches of format 1, so that any later copy of them is known for one.
    stock();
  }

  /** Opens a directory that a {@link Generator} fills. Batches may be added to it at any time. */
  public static Pool open(Path directory) throws IOException {
    return new Pool(LakeSuite.STANDARD, directory, Instant::now);
  }

  /**
   * Returns the id that {@link Generator#fillFor} takes. It is no secret. A pool that was copied or
   * restored has a new one.
   */
  public String id() throws IOException {
    return Hex.toHexString(PoolLock.holding(directory, new Register(directory)::id));
  }

  /** Looks at the directory. The keys that servers have reserved count as spent. */
  public Stock stock() throws IOException {
    return new Stock(suite, directory, ledger, clock.get());
  }

  /** Gives up the keys that were reserved and not used. They stay spent. */
  @Override
  public synchronized void close() throws IOException {
    closed = true;
    release();
  }

  /** Counts the keys that this process can still hand out. */
  long keysLeft() throws IOException {
    long inHand;
    synchronized (this) {
      inHand = reserved == null ? 0 : reserved.left();
    }
    return inHand + stock().keys();
  }

  /** Returns a key that no other call, here or in another process, has or will. */
  synchronized OneTimeKey take() throws IOException {
    if (closed) {
      throw new IOException("the pool is closed");
    }
    while (true) {
      Reservation current = reserved;
      if (current == null || current.left() == 0 || !Stock.isFresh(current.batch, clock.get())) {
        reserved = PoolLock.holding(directory, this::reserve);
        continue;
      }
      Optional<OneTimeKey> key = current.take();
      if (key.isPresent()) {
        return key.get();
      }
      LOG.warn(
          "a key of {} is damaged or spent, and is skipped", Printable.of(current.path.toString()));
    }
  }

  private Reservation reserve() throws IOException {
    Reservation last = reserved;
    release();
    long now = System.nanoTime();
    long lasted = now - reservedAt;
    reservedAt = now;
    wanted =
        lasted < RESERVATION_NANOS
            ? Math.min(MAX_RESERVED, 2 * wanted)
            : (int) Math.max(1, wanted * RESERVATION_NANOS / lasted);
    if (last != null && canGoOn(last)) {
      try {
        return Reservation.of(suite, ledger, last.path, wanted);
      } catch (IOException e) {
        LOG.debug("looking for another batch: {}", Printable.of(e));
      }
    }
    Stock stock = stock();
    stock.problems().stream().filter(line -> !reported.contains(line)).forEach(LOG::warn);
    reported = stock.problems();
    stock.usedUp().forEach(path -> path.toFile().delete());
    IOException failure = new LakeException(Reason.NO_KEYS, "its pool of one-time keys is empty");
    for (Stock.Shelf shelf : stock.shelves()) {
      try {
        return Reservation.of(suite, ledger, shelf.path, wanted);
      } catch (IOException e) {
        failure = e;
      }
    }
    throw failure;
  }

  /** Staying with one batch saves reading the whole directory. */
  private boolean canGoOn(Reservation last) {
    return !last.endsBatch() && Stock.isFresh(last.batch, clock.get()) && Files.exists(last.path);
  }

  private void release() throws IOException {
    Reservation last = reserved;
    reserved = null;
    if (last != null) {
      last.close();
    }
  }
}
