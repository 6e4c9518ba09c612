package org.csprop.ops.anchors;

import static org.csprop.ops.anchors.AnchorFormats.bad;
import static org.csprop.ops.anchors.AnchorFormats.checkSkipped;
import static org.csprop.ops.anchors.AnchorFormats.record;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.xbill.DNS.Record;
import org.xbill.DNS.Type;

/** Reads the trust anchors in a dnsmasq configuration. */
final class DnsmasqAnchors {
  private static final Pattern DNSMASQ_LINE =
      Pattern.compile("(?i)trust-anchor\\s*+=([^#]*+)(#.*)?");

  private DnsmasqAnchors() {}

  static boolean isAnchor(String line) {
    return DNSMASQ_LINE.matcher(line).matches();
  }

  /**
   * {@code trust-anchor=NAME,[CLASS,]TAG,ALGORITHM,DIGEST-TYPE,DIGEST}; other options are skipped.
   */
  static List<Record> parse(List<String> lines) {
    List<Record> records = new ArrayList<>();
    for (int i = 0; i < lines.size(); i++) {
      Matcher matcher = DNSMASQ_LINE.matcher(lines.get(i));
      if (matcher.matches()) {
        List<String> fields =
            Arrays.stream(matcher.group(1).split(",", -1))
                .map(field -> field.replace('"', ' ').strip())
                .collect(Collectors.toCollection(ArrayList::new));
        if (fields.size() == 6 && fields.get(1).equalsIgnoreCase("IN")) {
          fields.remove(1);
        }
        if (fields.size() != 5) {
          throw bad(i + 1, "expected trust-anchor=NAME,TAG,ALGORITHM,DIGEST-TYPE,DIGEST");
        }
        records.add(record(i + 1, fields.get(0), Type.DS, fields.subList(1, 5)));
      } else if (!lines.get(i).matches("(#|;|//).*")) {
        for (String word : lines.get(i).split("#", 2)[0].split("[\\s=]+", -1)) {
          checkSkipped(i + 1, word);
        }
      }
    }
    return records;
  }
}
