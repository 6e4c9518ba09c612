package org.csprop.dnssec.replay;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.csprop.dnssec.device.Status;
import org.csprop.dnssec.fixture.Dns;
import org.xbill.DNS.DNSSEC.Algorithm;
import org.xbill.DNS.Name;
import org.xbill.DNS.Rcode;
import org.xbill.DNS.Record;
import org.xbill.DNS.Type;

/**
 * One of Unbound's validator scenarios. Recursion is left out: each question gets the first reply
 * for it that is no referral.
 */
record Scenario(Instant time, List<Record> anchors, List<Entry> entries, List<Step> steps) {
  private static final DateTimeFormatter DATE = DateTimeFormatter.ofPattern("yyyyMMddHHmmss");

  /** A reply that some server gives between two steps. */
  record Entry(int from, int to, String match, Record question, Canned reply) {
    boolean matches(Record asked) {
      Name name = question.getName();
      return (!match.contains("qtype") || asked.getType() == question.getType())
          && (!match.contains("qname") || asked.getName().equals(name))
          && (!match.contains("subdomain") || asked.getName().subdomain(name));
    }

    boolean isReferral() {
      return reply.answer().isEmpty()
          && reply.rcode() == Rcode.NOERROR
          && reply.authority().stream().anyMatch(r -> r.getType() == Type.NS)
          && reply.authority().stream().noneMatch(r -> r.getType() == Type.SOA);
    }
  }

  /** A client's question, and the statuses that Unbound's answer to it allows. */
  record Step(int number, Record question, Set<Status> expected) {}

  static Scenario parse(String raw) {
    String text = raw.replaceAll("(?m)^\\s*[;#].*", "");
    Instant time =
        find("val-override-date: \"?(\\d{14})", text)
            .map(m -> LocalDateTime.parse(m.group(1), DATE).toInstant(ZoneOffset.UTC))
            .findFirst()
            .orElseGet(() -> firstSigning(text));
    List<Record> anchors =
        find("trust-anchor: \"(.*?)\"", text).map(m -> records(m.group(1)).get(0)).toList();

    List<Entry> entries = new ArrayList<>();
    for (MatchResult range : find("RANGE_BEGIN (\\d+) (\\d+)(.*?)RANGE_END", text).toList()) {
      find("ENTRY_BEGIN(.*?)ENTRY_END", range.group(3))
          .map(
              m ->
                  entry(
                      Integer.parseInt(range.group(1)),
                      Integer.parseInt(range.group(2)),
                      m.group(1)))
          .forEach(entries::add);
    }
    // A query with CD is not validated.
    List<Step> steps =
        find("STEP (\\d+) QUERY(.*?)ENTRY_END.*?CHECK_ANSWER(.*?)ENTRY_END", text)
            .filter(m -> !line("REPLY", m.group(2)).contains(" CD "))
            .map(m -> step(Integer.parseInt(m.group(1)), m.group(2), line("REPLY", m.group(3))))
            .toList();
    return new Scenario(time, anchors, entries, steps);
  }

  Canned reply(Step step, Record question) {
    List<Entry> active =
        entries.stream().filter(e -> e.from <= step.number && step.number <= e.to).toList();
    return active.stream()
        .filter(entry -> entry.matches(question) && !entry.isReferral())
        .sorted(Comparator.comparing(entry -> !entry.match.contains("qname")))
        .map(Entry::reply)
        .findFirst()
        .or(
            () ->
                question.getType() == Type.DS ? dsFromReferral(active, question) : Optional.empty())
        .orElse(Canned.MISSING);
  }

  /** Returns the scenario with each section of each reply, and the anchors, rewritten. */
  Scenario rewritten(UnaryOperator<List<Record>> change) {
    List<Entry> changed = new ArrayList<>();
    for (Entry e : entries) {
      Canned reply =
          new Canned(
              e.reply.rcode(), change.apply(e.reply.answer()), change.apply(e.reply.authority()));
      changed.add(new Entry(e.from, e.to, e.match, e.question, reply));
    }
    return new Scenario(time, change.apply(anchors), changed, steps);
  }

  /** Unbound learns a DS set, or its denial, from the referral without asking for it. */
  private static Optional<Canned> dsFromReferral(List<Entry> active, Record question) {
    for (Entry entry : active) {
      List<Record> authority = entry.reply.authority();
      if (entry.isReferral()
          && authority.stream().anyMatch(Dns.inSet(question.getName() + " NS"))) {
        List<Record> ds = authority.stream().filter(question::sameRRset).toList();
        List<Record> rest = authority.stream().filter(r -> r.getRRsetType() != Type.NS).toList();
        return Optional.of(new Canned(Rcode.NOERROR, ds, ds.isEmpty() ? rest : List.of()));
      }
    }
    return Optional.empty();
  }

  /** Stands in for the clock of a scenario that switches date checks off. */
  private static Instant firstSigning(String text) {
    String date = find(" \\d{14} (\\d{14}) ", text).findFirst().orElseThrow().group(1);
    return LocalDateTime.parse(date, DATE).toInstant(ZoneOffset.UTC).plusSeconds(86_400);
  }

  private static Step step(int number, String query, String answerFlags) {
    Set<Status> expected;
    if (!answerFlags.matches(".* (NOERROR|NXDOMAIN) .*")) {
      expected = Set.of(Status.BOGUS, Status.ERROR);
    } else if (line("REPLY", query).matches(".* (DO|AD) .*")) {
      expected = Set.of(answerFlags.contains(" AD ") ? Status.SECURE : Status.INSECURE);
    } else {
      // Unbound shows AD only to a client that sets DO or AD.
      expected = Set.of(Status.SECURE, Status.INSECURE);
    }
    return new Step(number, question(query), expected);
  }

  private static Entry entry(int from, int to, String text) {
    int rcode =
        Stream.of(line("REPLY", text).split(" "))
            .mapToInt(Rcode::value)
            .filter(r -> r >= 0)
            .findFirst()
            .orElse(0);
    // Some replies put an answer's RRSIG in the additional section, and a resolver moves it.
    List<Record> answer = new ArrayList<>(records(section("ANSWER", text)));
    records(section("ADDITIONAL", text)).stream()
        .filter(r -> r.getType() == Type.RRSIG && answer.stream().anyMatch(r::sameRRset))
        .toList()
        .forEach(answer::add);
    Canned reply = new Canned(rcode, answer, records(section("AUTHORITY", text)));
    return new Entry(from, to, line("MATCH", text), question(text), reply);
  }

  private static List<Record> records(String text) {
    return Dns.records(
        Pattern.compile("(?<!RRSIG)(\\sDS\\s+\\d+\\s+)([A-Z][\\w-]*)")
            .matcher(text.replaceAll("(?m)^[ \\t]+", ""))
            .replaceAll(m -> m.group(1) + Algorithm.value(m.group(2))));
  }

  private static Record question(String text) {
    String[] words = section("QUESTION", text).strip().split("\\s+");
    return Dns.question(words[0] + " " + words[words.length - 1]);
  }

  private static String section(String name, String text) {
    return find("SECTION " + name + "(.*?)(?:SECTION|\\z)", text)
        .map(m -> m.group(1))
        .findFirst()
        .orElse("");
  }

  private static String line(String keyword, String text) {
    return find(keyword + "([^\\n]*)", text).map(m -> m.group(1) + " ").findFirst().orElse("");
  }

  private static Stream<MatchResult> find(String regex, String text) {
    return Pattern.compile(regex, Pattern.DOTALL).matcher(text).results();
  }
}
