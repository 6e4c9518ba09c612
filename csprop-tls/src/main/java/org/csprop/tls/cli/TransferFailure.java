package org.csprop.tls.cli;

import java.io.IOException;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import org.csprop.ops.Faults;
import org.csprop.ops.Printable;
import picocli.CommandLine.Model.CommandSpec;

/** A client's work that did not finish, with curl's exit code for the cause. */
final class TransferFailure extends Exception {
  static final int PARTIAL = 18;
  static final int HANDSHAKE = 35;
  static final int EMPTY = 52;
  static final int STREAM = 56;

  private static final long serialVersionUID = 1L;

  private final int exitCode;

  TransferFailure(int exitCode, String text) {
    super(Printable.of(text));
    this.exitCode = exitCode;
  }

  static TransferFailure of(String server, IOException cause, int otherwise) {
    // The JDK's providers wrap what their constructors throw, and it is no fault of the server.
    OutOfMemoryError memory = Faults.outOfMemory(cause);
    if (memory != null) {
      throw memory;
    }
    String text = server + ": " + Printable.of(cause);
    if (cause instanceof UnknownHostException) {
      // Often the JDK's message is only the name.
      return new TransferFailure(
          6, "cannot resolve " + (server.startsWith(Printable.of(cause)) ? server : text));
    }
    if (cause instanceof SocketTimeoutException) {
      return new TransferFailure(28, text);
    }
    if (cause instanceof ConnectException || cause instanceof NoRouteToHostException) {
      return new TransferFailure(7, "cannot connect to " + text);
    }
    return new TransferFailure(
        cause.getCause() instanceof CertificateException ? 60 : otherwise, text);
  }

  /** Prints its line, and returns its exit code. */
  int report(CommandSpec spec) {
    spec.commandLine().getErr().println(spec.qualifiedName() + ": " + getMessage());
    return exitCode;
  }
}
