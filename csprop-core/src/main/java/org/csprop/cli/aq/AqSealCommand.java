package org.csprop.cli.aq;

import java.io.IOException;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.concurrent.Callable;
import org.csprop.aq.AqException;
import org.csprop.aq.BpvTable;
import org.csprop.aq.DbpvTable;
import org.csprop.aq.Ecies;
import org.csprop.aq.NodeKey;
import org.csprop.aq.Pairing;
import org.csprop.aq.Signcryption;
import org.csprop.ops.io.InputFile;
import org.csprop.ops.io.OutputFile;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "seal",
    description = "Encrypts a file to one node, and shows that it is from this one.",
    footer = {
      "%nExample:",
      "  java -jar csprop.jar aq seal --key alice.key --to bob --table bob.table \\",
      "      --out note.sealed note.txt"
    })
final class AqSealCommand implements Callable<Integer> {
  private static final byte[] NO_CONTEXT = {};

  private final SecureRandom random = new SecureRandom();

  @Mixin AqKeyOptions keys;

  @Option(names = "--to", required = true, paramLabel = "NAME", description = "The receiver.")
  String to;

  @Option(names = "--table", paramLabel = "FILE", description = "A table from 'aq table'.")
  @Nullable Path table;

  @Option(
      names = "--anonymous",
      description = "Use ECIES, which names no sender, in place of signcryption.")
  boolean anonymous;

  @Option(
      names = "--out",
      required = true,
      paramLabel = "FILE",
      description = "The sealed file. Never overwritten.")
  Path out;

  @Parameters(paramLabel = "MESSAGE", description = "The file to seal, of up to 16 MiB.")
  Path message;

  @Override
  public Integer call() throws IOException, AqException {
    OutputFile.checkAbsent(out);
    NodeKey key = keys.key("--to NAME", to);
    OutputFile.create(out, seal(key, InputFile.bytes(message, AqFiles.MAX_MESSAGE_BYTES)));
    return 0;
  }

  private byte[] seal(NodeKey key, byte[] content) throws IOException, AqException {
    if (table == null) {
      Pairing pairing = keys.pair(key, to);
      return anonymous
          ? Ecies.seal(pairing, NO_CONTEXT, content, random)
          : Signcryption.seal(pairing, content, random);
    }
    byte[] stored = InputFile.bytes(table, AqFiles.MAX_BYTES);
    if (AqFiles.parse(table, stored, DbpvTable::isOne)) {
      DbpvTable designated = keys.designated(key, to, table, stored);
      return anonymous
          ? Ecies.seal(designated, NO_CONTEXT, content, random)
          : Signcryption.seal(designated, content, random);
    }
    BpvTable general = AqFiles.parse(table, stored, bytes -> BpvTable.parse(bytes, key));
    if (!anonymous) {
      throw new IllegalArgumentException(
          table + " is for any receiver, which helps only --anonymous; build one with --to " + to);
    }
    return Ecies.seal(general, keys.pair(key, to).peer(), NO_CONTEXT, content, random);
  }
}
