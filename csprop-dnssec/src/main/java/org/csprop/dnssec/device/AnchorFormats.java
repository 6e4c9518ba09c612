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
import org.xbill.DNS.DNSSEC.Algorithm;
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

  private static final Pattern STRAY_ANCHOR =
      Pattern.compile(
          "(?i)DS|DNSKEY|include|conf-(file|dir)|(-*trust|managed|static|initial)\\S*(anchor|key|ds)\\S*");

  /** RFC 4034 allows a DS record's algorithm by name, which dnsjava does not read. */
  private static final Pattern DS_MNEMONIC =
      Pattern.compile("(?i)(\\sDS\\s++\\d++\\s++)([A-Z][\\w-]*+)");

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

  /** A lost anchor would let forgeries in its zone pass as insecure, so none is skipped quietly. */
  private static void checkSkipped(int line, String word) {
    if (STRAY_ANCHOR.matcher(word).matches()) {
      throw bad(
          line,
          "'" + word + "' would be skipped; keep all anchors in this one file, in one format");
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

  private static List<Record> zone(String text) {
    if (Pattern.compile("(?m)^[ \\t]*+@").matcher(text).find()
        && !text.toUpperCase(Locale.ROOT).contains("$ORIGIN")) {
      throw new IllegalArgumentException("'@' needs an $ORIGIN line; or write the zone's name");
    }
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
    return DS_MNEMONIC
        .matcher(comment < 0 ? kept : kept.substring(0, comment))
        .replaceFirst(found -> found.group(1) + Algorithm.value(found.group(2)));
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
