package org.csprop.cli.aq;

import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.csprop.aq.AqException;
import org.csprop.aq.BpvTable;
import org.csprop.aq.DbpvTable;
import org.csprop.aq.FlashTable;
import org.csprop.aq.NodeKey;
import org.csprop.cli.header.HeaderText;
import org.csprop.ops.io.InputFile;
import org.csprop.ops.io.OutputFile;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "header",
    description = {
      "Writes a node's key, its peer and its table as a header for a sketch.",
      "The header is a secret key, and so is the firmware that is built from it."
    },
    footer = {
      "%nExample:",
      "  java -jar csprop.jar aq header --key alice.key --to bob --table bob.table \\",
      "      --out node.h"
    })
final class AqHeaderCommand implements Callable<Integer> {
  @Mixin AqKeyOptions keys;

  @Option(names = "--to", required = true, paramLabel = "NAME", description = "The node's peer.")
  String to;

  @Option(
      names = "--table",
      paramLabel = "FILE",
      description = "A table from 'aq table'. Without one the board is slower.")
  @Nullable Path table;

  @Option(
      names = "--constant",
      paramLabel = "NAME",
      description = "The name that the sketch uses (default: ${DEFAULT-VALUE}).")
  String constant = "kNode";

  @Option(
      names = "--out",
      required = true,
      paramLabel = "FILE",
      description = "The header: mode 0600. Never overwritten.")
  Path out;

  @Override
  public Integer call() throws IOException, AqException {
    HeaderText.checkName("--constant", constant);
    OutputFile.checkAbsent(out);
    NodeKey key = keys.key("--to NAME", to);
    OutputFile.createSecret(out, header(key));
    return 0;
  }

  private byte[] header(NodeKey key) throws IOException, AqException {
    if (table == null) {
      return NodeHeader.of(constant, key, keys.pair(key, to).peer(), null);
    }
    byte[] stored = InputFile.bytes(table, AqFiles.MAX_BYTES);
    if (AqFiles.parse(table, stored, DbpvTable::isOne)) {
      DbpvTable designated = keys.designated(key, to, table, stored);
      return NodeHeader.of(constant, key, designated.receiver(), FlashTable.of(designated));
    }
    BpvTable general = AqFiles.parse(table, stored, bytes -> BpvTable.parse(bytes, key));
    return NodeHeader.of(constant, key, keys.pair(key, to).peer(), FlashTable.of(general));
  }
}
