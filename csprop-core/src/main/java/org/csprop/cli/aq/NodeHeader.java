package org.csprop.cli.aq;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import org.csprop.aq.FlashTable;
import org.csprop.aq.NodeKey;
import org.csprop.aq.Peer;
import org.csprop.cli.header.HeaderText;
import org.jspecify.annotations.Nullable;

/** Writes a {@code csprop::AqNode} for the Arduino library. */
final class NodeHeader {
  /** An AVR's compiler takes no array of 32 KB. The library expects this many. */
  private static final int TABLE_PARTS = 8;

  private static final int WORDS_PER_LINE = 8;

  private NodeHeader() {}

  static byte[] of(String constant, NodeKey key, Peer peer, @Nullable FlashTable table) {
    HeaderText header = new HeaderText("aq header", "CSPropAq.h", constant);
    header.comment("SECRET: this is a node's key, and so is any firmware that is built from it.");
    String fields =
        String.join(
            ",\n    ",
            bytes(header, "Authority", key.authority().toBytes()),
            literal(key.identity().name()),
            bytes(header, "Key", key.toBytes()),
            literal(peer.name()),
            bytes(header, "Peer", peer.toBytes()),
            table == null ? "{}" : define(header, table));
    header.add("const csprop::AqNode " + constant + " = {\n    " + fields + "};");
    return header.toString().getBytes(US_ASCII);
  }

  /** An AVR's compiler does not convert the array by itself here. */
  private static String bytes(HeaderText header, String suffix, byte[] bytes) {
    return "csprop::Bytes(" + header.array(suffix, bytes) + ")";
  }

  /** Adds the table's arrays, and returns its {@code csprop::AqTable}. */
  private static String define(HeaderText header, FlashTable table) {
    int[] words = table.words();
    int length = words.length / TABLE_PARTS;
    String name = header.name + "Table";
    StringBuilder cases = new StringBuilder();
    for (int part = 0; part < TABLE_PARTS; part++) {
      StringBuilder values = new StringBuilder();
      for (int i = 0; i < length; i++) {
        values.append(i % WORDS_PER_LINE == 0 ? "\n    " : " ");
        values.append(String.format("0x%08x,", words[part * length + i]));
      }
      header.add("const uint32_t " + name + part + "[] CSPROP_TABLE_SECTION = {" + values + "};");
      cases.append(part == TABLE_PARTS - 1 ? "    default" : "    case " + part);
      cases.append(": return CSPROP_TABLE_ADDRESS(").append(name).append(part).append(");\n");
    }
    header.add(
        "static csprop::detail::FlashAddress "
            + (name + "(uint8_t part) {\n  switch (part) {\n" + cases + "  }\n}"));
    String owner = header.array("TableOwner", table.ownerDigest());
    String receiver =
        table.receiverDigest().map(bytes -> header.array("TableReceiver", bytes)).orElse("nullptr");
    return String.format("{%s, %s, %s, 0x%08x}", name, owner, receiver, table.checksum());
  }

  /** An octal escape ends after three digits, whatever follows it. */
  private static String literal(String text) {
    StringBuilder out = new StringBuilder("\"");
    for (byte value : text.getBytes(UTF_8)) {
      String letter = Character.toString(value & 0xff);
      out.append(letter.matches("[\\w .-]") ? letter : String.format("\\%03o", value & 0xff));
    }
    return out.append('"').toString();
  }
}
