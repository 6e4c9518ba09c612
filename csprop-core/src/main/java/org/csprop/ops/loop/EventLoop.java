package org.csprop.ops.loop;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.List;
import java.util.NavigableSet;
import java.util.Queue;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;

/**
 * Sockets, timers and tasks for whichever thread calls {@link #turn}. Only {@link #execute} is safe
 * for other threads.
 */
public final class EventLoop implements Executor, Closeable {
  /** The longest DNS message, after its length. */
  private static final int BUFFER_BYTES = Short.BYTES + 0xffff;

  private final Selector selector;
  private final ByteBuffer input = ByteBuffer.allocateDirect(BUFFER_BYTES);
  private final ByteBuffer output = ByteBuffer.allocateDirect(BUFFER_BYTES);
  private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
  private final NavigableSet<Timer> timers = new TreeSet<>();
  private long timersMade;

  /** A task that waits for its time. */
  public final class Timer implements Comparable<Timer> {
    private final long due;
    private final long number = timersMade++;
    private final Runnable task;

    private Timer(long due, Runnable task) {
      this.due = due;
      this.task = task;
    }

    /** Does nothing if the task has run. */
    public void cancel() {
      timers.remove(this);
    }

    @Override
    public int compareTo(Timer other) {
      return Long.signum(due != other.due ? due - other.due : number - other.number);
    }
  }

  /** Takes two descriptors, until it is closed. */
  public EventLoop() {
    try {
      selector = Selector.open();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Runs the handler whenever the channel is ready. The channel is closed with the loop. */
  public SelectionKey register(SelectableChannel channel, int operations, Runnable handler)
      throws IOException {
    if (!selector.isOpen()) {
      throw new ClosedChannelException();
    }
    return channel.configureBlocking(false).register(selector, operations, handler);
  }

  /** Runs a task after a delay, and never before this returns. */
  public Timer schedule(long delayNanos, Runnable task) {
    Timer timer = new Timer(System.nanoTime() + delayNanos, task);
    timers.add(timer);
    return timer;
  }

  /** Runs a task in the next turn, if there is one. */
  @Override
  public void execute(Runnable task) {
    tasks.add(task);
    selector.wakeup();
  }

  /** Returns an empty buffer for a handler to read into, which is its own until it returns. */
  public ByteBuffer input() {
    return input.clear();
  }

  /** Returns an empty buffer for one write. */
  public ByteBuffer output() {
    return output.clear();
  }

  /** Waits for something to do, and does it. Whatever that throws, later turns do the rest. */
  public void turn() throws IOException {
    long start = System.nanoTime();
    long wait = timers.isEmpty() ? Long.MAX_VALUE : timers.first().due - start;
    if (wait <= 0 || !tasks.isEmpty()) {
      selector.selectNow(EventLoop::handle);
    } else {
      selector.select(
          EventLoop::handle, timers.isEmpty() ? 0 : TimeUnit.NANOSECONDS.toMillis(wait) + 1);
    }
    // Tasks and timers that these add come after the sockets' next turn.
    for (int left = tasks.size(); left > 0; left--) {
      tasks.remove().run();
    }
    // A timer that came due since then waits for the next turn, or a reply that is already here
    // could time out behind a slow handler.
    while (!timers.isEmpty() && timers.first().due - start < 0) {
      timers.pollFirst().task.run();
    }
  }

  @Override
  public void close() {
    if (selector.isOpen()) {
      List.copyOf(selector.keys()).forEach(key -> discard(key.channel()));
      discard(selector);
    }
  }

  /** Closes a socket that nothing more is wanted from. */
  public static void discard(Closeable socket) {
    try {
      socket.close();
    } catch (IOException expected) {
      // The system frees the descriptor all the same.
    }
  }

  private static void handle(SelectionKey key) {
    if (key.isValid()) {
      ((Runnable) key.attachment()).run();
    }
  }
}
