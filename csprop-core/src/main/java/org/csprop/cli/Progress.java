package org.csprop.cli;

import java.io.PrintWriter;
import java.util.Locale;

/** A progress bar that redraws itself on a terminal, and prints a line for each tenth to a log. */
public final class Progress implements AutoCloseable {
  private static final int WIDTH = 30;
  private static final int STEPS_IN_A_LOG = 10;
  private static final int STEPS_ON_A_TERMINAL = 1000;

  private final PrintWriter err;
  private final long total;

  @SuppressWarnings("SystemConsoleNull") // Console.isTerminal needs Java 22.
  private final boolean redraws = System.console() != null;

  private final long start = System.nanoTime();
  private long shown = -1;
  private int drawn;

  /** Starts a bar for this much work. It shows nothing yet. */
  public Progress(PrintWriter err, long total) {
    this.err = err;
    this.total = Math.max(1, total);
  }

  /** Shows how much is done, with a few words about it. */
  public void show(long done, String words) {
    long step = done * (redraws ? STEPS_ON_A_TERMINAL : STEPS_IN_A_LOG) / total;
    if (step == shown) {
      return;
    }
    shown = step;
    int filled = (int) Math.min(WIDTH, done * WIDTH / total);
    String line =
        String.format(
            Locale.ROOT,
            "[%s%s] %3d%% %s%s",
            "#".repeat(filled),
            ".".repeat(WIDTH - filled),
            100 * done / total,
            words,
            timeLeft(done));
    if (redraws) {
      err.print("\r" + line + " ".repeat(Math.max(0, drawn - line.length())));
      drawn = line.length();
    } else {
      err.println(line);
    }
    err.flush();
  }

  /** Ends the bar's line, so that what follows starts on its own. */
  @Override
  public void close() {
    if (drawn > 0) {
      err.println();
      err.flush();
      drawn = 0;
    }
  }

  private String timeLeft(long done) {
    if (done <= 0 || done >= total) {
      return "";
    }
    long seconds = Math.round((System.nanoTime() - start) / 1e9 * (total - done) / done);
    return String.format(Locale.ROOT, ", %d:%02d left", seconds / 60, seconds % 60);
  }
}
