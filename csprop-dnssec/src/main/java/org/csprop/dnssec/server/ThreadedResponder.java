package org.csprop.dnssec.server;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.csprop.dnssec.wire.LoopResponder;
import org.csprop.dnssec.wire.Query;
import org.csprop.dnssec.wire.Responder;

/** Gives each query at work a thread, on which its responder may block. */
final class ThreadedResponder implements LoopResponder {
  private final Responder responder;
  private final Executor loop;
  private final ExecutorService pool = Executors.newCachedThreadPool();

  ThreadedResponder(Responder responder, Executor loop) {
    this.responder = responder;
    this.loop = loop;
  }

  @Override
  public CompletableFuture<byte[]> respond(Query query) {
    CompletableFuture<byte[]> result = new CompletableFuture<>();
    pool.execute(
        () -> {
          try {
            byte[] reply = responder.respond(query);
            loop.execute(() -> result.complete(reply));
          } catch (Throwable e) {
            loop.execute(() -> result.completeExceptionally(e));
          }
        });
    return result;
  }

  void stop() {
    pool.shutdownNow();
  }
}
