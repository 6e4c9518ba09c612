package org.csprop.cli.aq;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.csprop.aq.AqException;
import org.csprop.aq.DbpvTable;
import org.csprop.aq.NodeKey;
import org.csprop.aq.Pairing;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The files of this node and of the other. */
final class AqKeyOptions {
  @Option(
      names = "--key",
      required = true,
      paramLabel = "FILE",
      description = "This node's secret key, from 'aq issue'.")
  Path keyFile;

  @Option(
      names = "--peer",
      paramLabel = "FILE",
      description = "The other node's public identity (default: NAME.pub).")
  @Nullable Path peerFile;

  /** Reads this node's key, for a command that may have been given no other node's name. */
  NodeKey key(String nameOption, @Nullable String name) throws IOException {
    if (peerFile != null && name == null) {
      throw new IllegalArgumentException("say whose identity --peer is, with " + nameOption);
    }
    return AqFiles.key(keyFile, NodeKey::parse);
  }

  Pairing pair(NodeKey key, String name) throws IOException, AqException {
    if (!hasIdentityOf(name)) {
      throw new IOException(name + ".pub does not exist; give that node's identity by --peer FILE");
    }
    Path file = peerFile != null ? peerFile : Path.of(name + ".pub");
    return key.pairWith(AqFiles.key(file, bytes -> key.authority().peer(name, bytes)));
  }

  /** Reads a table for one receiver, which must be the node of this name. */
  DbpvTable designated(NodeKey key, String name, Path file, byte[] stored)
      throws IOException, AqException {
    DbpvTable table = AqFiles.parse(file, stored, bytes -> DbpvTable.parse(bytes, key));
    byte[] receiver = table.receiver().toBytes();
    // This refuses a receiver of another name.
    AqFiles.parse(file, receiver, bytes -> key.authority().peer(name, bytes));
    // A table outlives a key that was issued again, and would seal to the old one.
    if (hasIdentityOf(name) && !Arrays.equals(pair(key, name).peer().toBytes(), receiver)) {
      throw new IllegalArgumentException(
          file + " is for another key of '" + name + "' than its identity file; build a new table");
    }
    return table;
  }

  private boolean hasIdentityOf(String name) {
    return peerFile != null || Files.exists(Path.of(name + ".pub"));
  }
}
