package org.csprop.ops.anchors;

import static org.csprop.ops.anchors.AnchorFormats.bad;
import static org.csprop.ops.anchors.AnchorFormats.checkSkipped;
import static org.csprop.ops.anchors.AnchorFormats.record;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.xbill.DNS.Record;
import org.xbill.DNS.Type;

/** Reads the trust anchors in a BIND configuration. */
final class BindAnchors {
  private static final Pattern BIND_BLOCK =
      Pattern.compile("(?i)trust-anchors|managed-keys|trusted-keys");

  /** A comment, a quoted string (group 1), or punctuation or a word (group 2). */
  private static final Pattern BIND_TOKEN =
      Pattern.compile(
          "(?:#|//)[^\\n]*+|/\\*.*?(?:\\*/|\\z)|\"([^\"]*+)\"?|([{};]|[^\\s{};\"#]++)",
          Pattern.DOTALL);

  private BindAnchors() {}

  static boolean opensBlock(String line) {
    return BIND_BLOCK.matcher(line).lookingAt();
  }

  /** Blocks of {@code NAME [static-key|initial-key|static-ds|initial-ds] N N N "DATA";}. */
  static List<Record> parse(String text) {
    List<Record> records = new ArrayList<>();
    List<String> entry = new ArrayList<>();
    boolean inBlock = false;
    int line = 1;
    int counted = 0;
    for (Matcher token = BIND_TOKEN.matcher(text); token.find(); ) {
      line += (int) text.substring(counted, token.start()).chars().filter(c -> c == '\n').count();
      counted = token.start();
      checkClosed(line, token);
      String word = token.group(2);
      if (!inBlock) {
        inBlock = word != null && BIND_BLOCK.matcher(word).matches();
        if (!inBlock && word != null) {
          checkSkipped(line, word);
        }
      } else if (";".equals(word)) {
        records.add(bindEntry(line, entry));
        entry.clear();
      } else if ("}".equals(word)) {
        if (!entry.isEmpty()) {
          throw bad(line, "the entry before '}' lacks its ';'");
        }
        inBlock = false;
      } else if (token.group(1) != null || (word != null && !word.equals("{"))) {
        entry.add(word != null ? word : token.group(1));
      }
    }
    if (inBlock) {
      throw bad(line, "the block lacks its closing '};'");
    }
    return records;
  }

  /** An unclosed string runs to the end, or swallows the punctuation before the next quote. */
  private static void checkClosed(int line, Matcher token) {
    String content = token.group(1);
    boolean openString = content != null && (token.end() == token.end(1) || content.contains("{"));
    if (openString || (token.group().startsWith("/*") && !token.group().endsWith("*/"))) {
      throw bad(line, "a comment or a string is never closed");
    }
  }

  private static Record bindEntry(int line, List<String> entry) {
    if (entry.size() == 5) {
      return record(line, entry.get(0), Type.DNSKEY, entry.subList(1, 5));
    }
    String kind = entry.size() == 6 ? entry.get(1).toLowerCase(Locale.ROOT) : "";
    if (!kind.matches("(static|initial)-(key|ds)")) {
      throw bad(line, "expected an entry like: . static-ds 20326 8 2 \"E06D...\";");
    }
    int type = kind.endsWith("ds") ? Type.DS : Type.DNSKEY;
    return record(line, entry.get(0), type, entry.subList(2, 6));
  }
}
