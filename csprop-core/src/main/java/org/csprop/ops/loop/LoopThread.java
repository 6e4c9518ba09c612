package org.csprop.ops.loop;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.ClosedChannelException;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.csprop.ops.Faults;

/** Turns an event loop on a thread of its own. It outlives whatever a handler throws. */
public final class LoopThread implements AutoCloseable {
  private final EventLoop loop;
  private final Thread thread;
  private final CompletableFuture<Void> ended = new CompletableFuture<>();
  private boolean stopping;

  /** Starts the thread. */
  public LoopThread(EventLoop loop, String name, boolean isDaemon) {
    this.loop = loop;
    thread = new Thread(Faults.vital(this::run), name);
    thread.setDaemon(isDaemon);
    thread.start();
  }

  /** Runs a task on the loop, and waits for its result. */
  @SuppressWarnings("FutureReturnValueIgnored") // It only passes the end on.
  public <T> T call(Callable<T> task) throws IOException {
    CompletableFuture<T> result = new CompletableFuture<>();
    ended.thenRun(() -> result.completeExceptionally(new ClosedChannelException()));
    loop.execute(
        () -> {
          try {
            result.complete(task.call());
          } catch (Exception | Error e) {
            result.completeExceptionally(e);
          }
        });
    try {
      return result.join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof IOException) {
        throw (IOException) e.getCause();
      }
      throw e;
    }
  }

  /** Waits until the loop is closed. */
  public void awaitClose() throws InterruptedException {
    thread.join();
  }

  /** Closes the loop with its sockets, and waits for that. */
  @Override
  public void close() {
    loop.execute(() -> stopping = true);
    ended.join();
  }

  private void run() {
    try (loop) {
      while (!stopping) {
        try {
          // A handler may leave the flag set, and the selector would then never wait.
          Thread.interrupted();
          loop.turn();
        } catch (RuntimeException | Error e) {
          thread.getUncaughtExceptionHandler().uncaughtException(thread, e);
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      ended.complete(null);
    }
  }
}
