package org.csprop.dnssec.transport;

import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import org.csprop.ops.loop.EventLoop;

/** What the queries from one event loop to one gateway share. */
final class GatewayLink {
  final EventLoop loop;
  final InetSocketAddress server;
  final Duration timeout;
  final ConnectionPool connections;

  /** Whether the gateway has answered over TCP since it last dropped every connection. */
  final AtomicBoolean hasWorked;

  GatewayLink(EventLoop loop, InetSocketAddress server, Duration timeout, AtomicBoolean hasWorked) {
    this.loop = loop;
    this.server = server;
    this.timeout = timeout;
    this.hasWorked = hasWorked;
    connections = new ConnectionPool(loop, server);
  }
}
