package org.csprop.dnssec.transport;

import java.net.InetSocketAddress;
import java.time.Duration;
import org.csprop.ops.loop.EventLoop;

/** What the queries from one event loop to one gateway share. */
final class GatewayLink {
  final EventLoop loop;
  final InetSocketAddress server;
  final Duration timeout;
  final ConnectionPool connections;

  final GatewayPath path;

  /** Counts the queries that are asked over UDP because TCP is slow. */
  int secondQueries;

  GatewayLink(
      EventLoop loop,
      InetSocketAddress server,
      Duration timeout,
      GatewayPath path,
      ReplyRoom room) {
    this.loop = loop;
    this.server = server;
    this.timeout = timeout;
    this.path = path;
    connections = new ConnectionPool(loop, server, room);
  }
}
