package org.csprop.ops;

import org.jspecify.annotations.Nullable;

/**
 * Keeps futures, event loops and catch blocks from hiding a fault that a service cannot serve on
 * with. It goes to the thread's uncaught-exception handler, so the program that owns the JVM
 * decides whether to exit.
 */
public final class Faults {
  /** A chain of causes may be a loop. */
  private static final int MAX_CAUSES = 64;

  private Faults() {}

  /** Returns the lack of memory that an error is or was caused by, if any. */
  public static @Nullable OutOfMemoryError outOfMemory(@Nullable Throwable error) {
    Throwable cause = error;
    for (int depth = 0; cause != null && depth < MAX_CAUSES; depth++) {
      if (cause instanceof OutOfMemoryError) {
        return (OutOfMemoryError) cause;
      }
      cause = cause.getCause();
    }
    return null;
  }

  /** Tells whether memory has run out, or a {@link #vital} task has failed. */
  public static boolean isFatal(@Nullable Throwable error) {
    return outOfMemory(error) != null || error instanceof VitalTaskFailed;
  }

  /** Hands a fatal error to this thread's uncaught-exception handler, and ignores any other. */
  public static void escalate(@Nullable Throwable error) {
    if (isFatal(error)) {
      Thread thread = Thread.currentThread();
      thread.getUncaughtExceptionHandler().uncaughtException(thread, error);
    }
  }

  /** Runs a task, and hands whatever it throws to this thread's uncaught-exception handler. */
  public static void reported(Runnable task) {
    try {
      task.run();
    } catch (RuntimeException | Error e) {
      Thread thread = Thread.currentThread();
      thread.getUncaughtExceptionHandler().uncaughtException(thread, e);
    }
  }

  /** Wraps a task that nothing would start again, so that whatever it throws is escalated. */
  public static Runnable vital(Runnable task) {
    return () -> {
      try {
        task.run();
      } catch (OutOfMemoryError e) {
        escalate(e);
      } catch (RuntimeException | Error e) {
        escalate(new VitalTaskFailed(e));
      }
    };
  }

  private static final class VitalTaskFailed extends RuntimeException {
    private static final long serialVersionUID = 1L;

    VitalTaskFailed(Throwable cause) {
      super(cause);
    }
  }
}
