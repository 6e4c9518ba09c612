package org.csprop.tls.gateway;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.List;
import org.csprop.tls.wire.Frame;

/** Puts frames into Netty's buffers. */
final class Frames {
  private Frames() {}

  static ByteBuf join(List<Frame> frames) {
    return Unpooled.wrappedBuffer(frames.stream().map(Frame::toBytes).toArray(byte[][]::new));
  }
}
