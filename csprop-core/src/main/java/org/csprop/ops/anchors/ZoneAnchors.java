package org.csprop.ops.anchors;

import java.io.IOException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.xbill.DNS.DNSSEC.Algorithm;
import org.xbill.DNS.Name;
import org.xbill.DNS.Record;

/** Reads records in zone format, as dig, Unbound and key tools write them. */
final class ZoneAnchors {
  /** RFC 4034 allows a DS record's algorithm by name, which dnsjava does not read. */
  private static final Pattern DS_MNEMONIC =
      Pattern.compile("(?i)(\\sDS\\s++\\d++\\s++)([A-Z][\\w-]*+)");

  /** Unbound's RFC 5011 file also lists keys that are pending, revoked or removed. */
  private static final Pattern UNTRUSTED_STATE = Pattern.compile(";;state=[0145]\\b");

  private ZoneAnchors() {}

  static List<Record> parse(String text) {
    Matcher first = Pattern.compile("(?im)^[ \\t]*+(@|\\$ORIGIN)").matcher(text);
    if (first.find() && first.group(1).equals("@")) {
      throw new IllegalArgumentException(
          "'@' needs an $ORIGIN line before it; or write the zone's name");
    }
    String tidy = text.lines().map(ZoneAnchors::zoneLine).collect(Collectors.joining("\n"));
    try {
      return ZoneText.parse(tidy, Name.root, 0);
    } catch (IOException e) {
      throw new IllegalArgumentException(
          e.getMessage()
              + "; expected DS or DNSKEY records, BIND trust-anchors or dnsmasq trust-anchor=",
          e);
    }
  }

  /** Blanks other languages' comments, and unindents a line that starts with its own name. */
  private static String zoneLine(String line) {
    String stripped = line.strip();
    if (stripped.startsWith("#") || stripped.startsWith("// ")) {
      return "";
    }
    if (UNTRUSTED_STATE.matcher(line).find()) {
      // With no flags or algorithm it is unusable, and a zone that has no other is reported.
      return stripped.replaceFirst("(?i)(\\sDNSKEY\\s+|\\sDS\\s+\\d+\\s+)\\S+", "$1 0");
    }
    String kept = stripped.split("\\s", 2)[0].contains(".") ? stripped : line;
    int comment = kept.replace('\t', ' ').indexOf(" # ");
    return DS_MNEMONIC
        .matcher(comment < 0 ? kept : kept.substring(0, comment))
        .replaceFirst(found -> found.group(1) + Algorithm.value(found.group(2)));
  }
}
