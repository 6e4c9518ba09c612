package org.csprop.lake;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.csprop.ops.InputFile;
import org.csprop.ops.OutputFile;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The durable record of how many keys of each batch are spent. It is a small file beside the batch
 * that outlives it, so a batch that is copied in a second time gives no key twice.
 */
final class Ledger {
  private static final Logger LOG = LoggerFactory.getLogger(Ledger.class);
  private static final byte[] MAGIC = "CSProp LAKE used".getBytes(US_ASCII);
  private static final int VERSION = 1;
  private static final int MAX_LENGTH = 1024;

  /** A file lock belongs to the whole process, and closing any channel on its file drops it. */
  private static final Object THIS_PROCESS = new Object();

  private final Path directory;

  /** The highest count that was read or written for each batch. */
  private final Map<String, Integer> highest = new ConcurrentHashMap<>();

  Ledger(Path directory) {
    this.directory = directory;
  }

  /** Work on the ledger. */
  interface Step<T> {
    T run() throws IOException;
  }

  /** Runs a step while no other server of this pool does. A process that dies lets go. */
  <T> T exclusively(Step<T> step) throws IOException {
    if (Thread.holdsLock(THIS_PROCESS)) {
      return step.run();
    }
    synchronized (THIS_PROCESS) {
      try (FileChannel lock = FileChannel.open(directory.resolve("lock"), CREATE, WRITE)) {
        lock.lock();
        return step.run();
      }
    }
  }

  /**
   * Returns how many keys are spent. A count that has gone back spends all, since other servers may
   * have been further.
   */
  int spent(Batch batch, RandomAccessFile keys) throws IOException {
    // Read first, or another thread's new record would look like a step back.
    int before = highest.getOrDefault(batch.name(), 0);
    int spent = Files.notExists(fileOf(batch)) ? unrecorded(batch, keys) : recorded(batch);
    if (spent < before) {
      LOG.error(
          "the count of spent keys of batch {} went back; its keys are discarded", batch.name());
      return exclusively(
          () -> {
            record(batch, batch.count);
            return batch.count;
          });
    }
    return spent;
  }

  /** With no record, the wiped seeds tell. */
  private static int unrecorded(Batch batch, RandomAccessFile keys) throws IOException {
    int wiped = batch.wiped(keys);
    if (wiped == batch.count) {
      throw new IOException(
          "its last seed is zeros, yet no key is recorded as spent; is it still being copied?");
    }
    return wiped;
  }

  private int recorded(Batch batch) throws IOException {
    Path file = fileOf(batch);
    byte[] record = InputFile.bytes(file, MAX_LENGTH);
    int at = MAGIC.length + 1;
    int spent = record.length < at + Character.BYTES ? 0 : ByteBuffer.wrap(record).getChar(at);
    if (!Arrays.equals(record, encode(batch, spent))) {
      throw new IOException(
          file.getFileName() + " is damaged or of a later format, so any of its keys may be spent");
    }
    highest.merge(batch.name(), spent, Math::max);
    return spent;
  }

  /** Returns once the count would survive a power cut. */
  void record(Batch batch, int spent) throws IOException {
    // A copy of the pool may have made the file read-only.
    fileOf(batch).toFile().setWritable(true);
    OutputFile.replaceDurably(fileOf(batch), encode(batch, spent));
    highest.merge(batch.name(), spent, Math::max);
  }

  /** Lets the counts go back, for a benchmark that uses its keys again. */
  void unsafeForgetForBenchmarks() {
    highest.clear();
  }

  private Path fileOf(Batch batch) {
    return directory.resolve(batch.name() + ".spent");
  }

  private static byte[] encode(Batch batch, int spent) {
    FieldWriter out = new FieldWriter().fixed(MAGIC).u8(VERSION).u16(spent);
    return out.fixed(Batch.checksum(out.toBytes(), batch.voucher(0).id)).toBytes();
  }
}
