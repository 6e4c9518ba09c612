package org.csprop.dnssec.wire;

import java.util.concurrent.CompletableFuture;

/** A responder that a server calls on its event loop, and that must never block. It is not API. */
@FunctionalInterface
public interface LoopResponder {
  /** Returns the reply in wire format, which must be completed on that loop. */
  CompletableFuture<byte[]> respond(Query query);
}
