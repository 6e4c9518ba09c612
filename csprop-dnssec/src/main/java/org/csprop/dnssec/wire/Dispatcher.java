package org.csprop.dnssec.wire;

import java.net.InetSocketAddress;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.csprop.ops.AllowList;
import org.csprop.ops.Printable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.xbill.DNS.ExtendedErrorCodeOption;
import org.xbill.DNS.Rcode;

/** Hands the queries of allowed clients to a bounded pool of workers. */
final class Dispatcher {
  private static final Logger LOG = LoggerFactory.getLogger(Dispatcher.class);
  private static final int WORKERS = 64;
  private static final int QUEUE = 1024;

  private static final Responder REFUSE =
      query -> query.fail(Rcode.REFUSED, ExtendedErrorCodeOption.PROHIBITED, "client not allowed");
  private static final Responder BUSY =
      query -> query.fail(Rcode.SERVFAIL, ExtendedErrorCodeOption.OTHER, "server busy");

  private final AllowList clients;
  private final Responder responder;
  private final ThreadPoolExecutor workers =
      new ThreadPoolExecutor(
          WORKERS, WORKERS, 1, TimeUnit.MINUTES, new ArrayBlockingQueue<>(QUEUE));

  Dispatcher(AllowList clients, Responder responder) {
    this.clients = clients;
    this.responder = responder;
    workers.allowCoreThreadTimeOut(true);
  }

  boolean allows(InetSocketAddress client) {
    return clients.allows(client.getAddress());
  }

  /** Calls {@code done} once, from any thread, with the reply or with nothing. */
  void dispatch(
      byte[] wire, InetSocketAddress client, boolean overTcp, Consumer<Optional<byte[]>> done) {
    if (!allows(client)) {
      done.accept(Query.serve(wire, overTcp, REFUSE));
      return;
    }
    try {
      workers.execute(() -> done.accept(Query.serve(wire, overTcp, this::respondSafely)));
    } catch (RejectedExecutionException e) {
      done.accept(Query.serve(wire, overTcp, BUSY));
    }
  }

  void stop() {
    workers.shutdownNow();
  }

  private byte[] respondSafely(Query query) {
    try {
      return responder.respond(query);
    } catch (RuntimeException e) {
      LOG.warn("cannot answer {}: {}", query.message().getQuestion().getName(), Printable.of(e));
      return query.fail(Rcode.SERVFAIL, ExtendedErrorCodeOption.OTHER, "internal error");
    }
  }
}
