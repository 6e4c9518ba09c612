package org.csprop.dnssec.device;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.csprop.ops.InputFile;
import org.xbill.DNS.DClass;
import org.xbill.DNS.Master;
import org.xbill.DNS.Name;
import org.xbill.DNS.Record;
import org.xbill.DNS.Type;

/** Reads trust anchors as zone files, BIND and dnsmasq write them. */
final class AnchorFormats {
  private static final Pattern DNSMASQ_LINE =
      Pattern.compile("(?i)trust-anchor\\s*+=([^#]*+)(#.*)?");
  private static final Pattern BIND_BLOCK =
      Pattern.compile("(?i)trust-anchors|managed-keys|trusted-keys");

  /** A comment, a quoted string (group 1), or punctuation or a word (group 2). */
  private static final Pattern BIND_TOKEN =
      Pattern.compile(
          "(?:#|//)[^\\n]*+|/\\*.*?(?:\\*/|\\z)|\"([^\"]*+)\"?|([{};]|[^\\s{};\"#]++)",
          Pattern.DOTALL);

  /** Unbound's RFC 5011 file also lists keys that are pending, revoked or removed. */
  private static final Pattern UNTRUSTED_STATE = Pattern.compile(";;state=[0145]\\b");

  private AnchorFormats() {}

  static List<Record> parse(String raw) {
    String text = InputFile.decode(raw.getBytes(UTF_8));
    List<String> lines = text.lines().map(String::strip).collect(Collectors.toList());
    if (lines.stream().anyMatch(line -> DNSMASQ_LINE.matcher(line).matches())) {
      return dnsmasq(lines);
    }
    if (text.stripLeading().startsWith("<")) {
      throw new IllegalArgumentException("this is XML or HTML; give DS or DNSKEY records as text");
    }
    return lines.stream().anyMatch(line -> BIND_BLOCK.matcher(line).lookingAt())
        ? bind(text)
        : zone(text);
  }

  /**
   * {@code trust-anchor=NAME,[CLASS,]TAG,ALGORITHM,DIGEST-TYPE,DIGEST}; other options are skipped.
   */
  private static List<Record> dnsmasq(List<String> lines) {
    List<Record> records = new ArrayList<>();
    for (int i = 0; i < lines.size(); i++) {
      Matcher matcher = DNSMASQ_LINE.matcher(lines.get(i));
      if (matcher.matches()) {
        List<String> fields =
            Arrays.stream(matcher.group(1).split(",", -1))
                .map(field -> field.replace('"', ' ').strip())
                .filter(field -> !field.equalsIgnoreCase("IN"))
                .collect(Collectors.toList());
        if (fields.size() != 5) {
          throw bad(i + 1, "expected trust-anchor=NAME,TAG,ALGORITHM,DIGEST-TYPE,DIGEST");
        }
        records.add(record(i + 1, fields.get(0), Type.DS, fields.subList(1, 5)));
      }
    }
    return records;
  }

  /** Blocks of {@code NAME [static-key|initial-key|static-ds|initial-ds] N N N "DATA";}. */
  private static List<Record> bind(String text) {
    List<Record> records = new ArrayList<>();
    List<String> entry = new ArrayList<>();
    boolean inBlock = false;
    int line = 1;
    int counted = 0;
    for (Matcher token = BIND_TOKEN.matcher(text); token.find(); ) {
      line += (int) text.substring(counted, token.start()).chars().filter(c -> c == '\n').count();
      counted = token.start();
      String word = token.group(2);
      if (!inBlock) {
        inBlock = word != null && BIND_BLOCK.matcher(word).matches();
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

  private static List<Record> zone(String text) {
    String tidy = text.lines().map(AnchorFormats::zoneLine).collect(Collectors.joining("\n"));
    List<Record> records = new ArrayList<>();
    try (Master master = new Master(new ByteArrayInputStream(tidy.getBytes(UTF_8)), Name.root, 0)) {
      master.disableIncludes(true);
      master.expandGenerate(false);
      for (Record record = master.nextRecord(); record != null; record = master.nextRecord()) {
        records.add(record);
      }
    } catch (IOException | RuntimeException e) {
      String cause = String.valueOf(e.getMessage()).replace("<none>:", "line ");
      throw new IllegalArgumentException(
          cause + "; expected DS or DNSKEY records, BIND trust-anchors or dnsmasq trust-anchor=",
          e);
    }
    return records;
  }

  /** Blanks other languages' comments, and unindents a line that starts with its own name. */
  private static String zoneLine(String line) {
    String stripped = line.strip();
    if (stripped.startsWith("#")
        || stripped.startsWith("// ")
        || UNTRUSTED_STATE.matcher(line).find()) {
      return "";
    }
    String kept = stripped.split("\\s", 2)[0].contains(".") ? stripped : line;
    int comment = kept.replace('\t', ' ').indexOf(" # ");
    return comment < 0 ? kept : kept.substring(0, comment);
  }

  private static Record record(int line, String name, int type, List<String> fields) {
    String rdata = String.join(" ", fields).replace('\n', ' ');
    try {
      return Record.fromString(
          Name.fromString(name, Name.root), type, DClass.IN, 0, rdata, Name.root);
    } catch (IOException | RuntimeException e) {
      throw bad(line, String.valueOf(e.getMessage()).replaceFirst("^<none>:\\d+: ", ""));
    }
  }

  private static IllegalArgumentException bad(int line, String cause) {
    return new IllegalArgumentException("line " + line + ": " + cause);
  }
}
