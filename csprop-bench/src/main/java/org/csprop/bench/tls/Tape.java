package org.csprop.bench.tls;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketImpl;
import org.bouncycastle.util.io.TeeInputStream;

/** What one connection received, for playing back from memory. */
final class Tape {
  /** Our client asks its gateway early if the origin pauses, and a replay must ask the same. */
  private static final int NEVER_SILENT = 1;

  private final ByteArrayOutputStream recorded = new ByteArrayOutputStream();
  private byte[] bytes = new byte[0];
  private int position;

  /** Returns a real, unconnected socket whose input goes on the tape. */
  Socket recorder() {
    return new Socket() {
      @Override
      public InputStream getInputStream() throws IOException {
        return new TeeInputStream(super.getInputStream(), recorded) {
          @Override
          public int available() {
            return NEVER_SILENT;
          }
        };
      }
    };
  }

  /** Keeps what was recorded since the last cut. */
  void cut() {
    bytes = recorded.toByteArray();
    recorded.reset();
  }

  void rewind() {
    position = 0;
  }

  /** Returns a connected socket that reads the tape and discards what is written. */
  Socket player() throws SocketException {
    return new Player();
  }

  @SuppressWarnings("UnsynchronizedOverridesSynchronized") // One thread, and no state.
  private final class Player extends Socket {
    Player() throws SocketException {
      super((SocketImpl) null);
    }

    @Override
    public InputStream getInputStream() {
      return new InputStream() {
        @Override
        public int available() {
          return NEVER_SILENT;
        }

        @Override
        public int read() {
          return position < bytes.length ? bytes[position++] & 0xff : -1;
        }

        @Override
        public int read(byte[] out, int offset, int length) {
          if (position == bytes.length) {
            return -1;
          }
          int count = Math.min(length, bytes.length - position);
          System.arraycopy(bytes, position, out, offset, count);
          position += count;
          return count;
        }
      };
    }

    @Override
    public OutputStream getOutputStream() {
      return OutputStream.nullOutputStream();
    }

    @Override
    public boolean isConnected() {
      return true;
    }

    @Override
    public void setSoTimeout(int timeout) {}

    @Override
    public void setTcpNoDelay(boolean on) {}

    @Override
    public void close() {}
  }
}
