package org.csprop.dnssec.wire;

import java.io.IOException;

/** What a server does with a well-formed query. Many threads call it, and it may block. */
@FunctionalInterface
public interface Responder {
  /** Returns the reply in wire format. */
  byte[] respond(Query query);

  /** Returns a transport that reaches this responder as TCP would, with no socket. */
  default Transport inMemory() {
    return wire -> Query.serve(wire, true, this).orElseThrow(() -> new IOException("not a query"));
  }
}
