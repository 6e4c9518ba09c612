package org.csprop.ops.anchors;

import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.csprop.ops.Text;
import org.xbill.DNS.DClass;
import org.xbill.DNS.Name;
import org.xbill.DNS.Record;

/** Tells the formats of anchor files apart, and holds what their readers share. */
public final class AnchorFormats {
  public static final int MAX_FILE_BYTES = 1 << 20;

  private static final Pattern STRAY_ANCHOR =
      Pattern.compile(
          "(?i)DS|DNSKEY|include|conf-(file|dir)|(-*trust|managed|static|initial)\\S*(anchor|key|ds)\\S*");

  private static final Pattern ZONE_COMMENT = Pattern.compile("(?s)(;|(^|\\s)(#|// )).*");

  private AnchorFormats() {}

  /**
   * Reads zone-format records, a BIND block or dnsmasq lines.
   *
   * @throws IllegalArgumentException with the line and the cause, if the text is none of these
   */
  public static List<Record> parse(String raw) {
    String text = Text.tidy(raw);
    List<String> lines = text.lines().map(String::strip).collect(Collectors.toList());
    if (lines.stream().anyMatch(DnsmasqAnchors::isAnchor)) {
      return DnsmasqAnchors.parse(lines);
    }
    if (text.stripLeading().startsWith("<")) {
      throw new IllegalArgumentException("this is XML or HTML; give DS or DNSKEY records as text");
    }
    return lines.stream().anyMatch(BindAnchors::opensBlock)
        ? BindAnchors.parse(text)
        : ZoneAnchors.parse(Text.requireDecoded(text, ZONE_COMMENT));
  }

  /** A lost anchor would let forgeries in its zone pass as insecure, so none is skipped quietly. */
  static void checkSkipped(int line, String word) {
    if (STRAY_ANCHOR.matcher(word).matches()) {
      throw bad(
          line,
          "'" + word + "' would be skipped; keep all anchors in this one file, in one format");
    }
  }

  static Record record(int line, String name, int type, List<String> fields) {
    String rdata = String.join(" ", fields).replace('\n', ' ');
    if (!Text.isDecoded(name + rdata)) {
      throw bad(line, Text.UNDECODABLE);
    }
    try {
      return Record.fromString(
          Name.fromString(name, Name.root), type, DClass.IN, 0, rdata, Name.root);
    } catch (IOException | RuntimeException e) {
      throw bad(line, String.valueOf(e.getMessage()).replaceFirst("^<none>:\\d+: ", ""));
    }
  }

  static IllegalArgumentException bad(int line, String cause) {
    return new IllegalArgumentException("line " + line + ": " + cause);
  }
}
