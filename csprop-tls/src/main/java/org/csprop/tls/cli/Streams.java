package org.csprop.tls.cli;

import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;

/** Passes what a server sends on to stdout. */
final class Streams {
  static final int BUFFER = 64 * 1024;

  private Streams() {}

  /** Copies a stream as it arrives, and returns its length. */
  static long copy(InputStream in, PrintStream out) throws IOException, Failure {
    long count = 0;
    byte[] buffer = new byte[BUFFER];
    for (int size; (size = in.read(buffer)) >= 0; count += size) {
      out.write(buffer, 0, size);
      if (out.checkError()) {
        throw new Failure(23, "cannot write the body to stdout");
      }
    }
    return count;
  }
}
