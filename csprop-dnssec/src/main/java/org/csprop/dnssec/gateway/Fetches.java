package org.csprop.dnssec.gateway;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import org.xbill.DNS.DClass;
import org.xbill.DNS.Name;
import org.xbill.DNS.Record;

/**
 * The extra lookups for one client query: each is made once, and their number and time are capped.
 * The first to fail ends them. That costs the client only proofs or part of a chain.
 */
final class Fetches {
  private static final int MAX_LOOKUPS = 48;
  private static final long MAX_NANOS = TimeUnit.SECONDS.toNanos(3);

  private final Source source;
  private final LongSupplier nanoTime;
  private final long start;
  private final Map<Record, Optional<Answer>> made = new HashMap<>();
  private boolean failed;

  Fetches(Source source, LongSupplier nanoTime, Record question, Answer answer) {
    this.source = source;
    this.nanoTime = nanoTime;
    start = nanoTime.getAsLong();
    made.put(question, Optional.of(answer));
  }

  Optional<Answer> get(Name name, int type) {
    Record question = Record.newRecord(name, type, DClass.IN);
    if (!failed && made.size() <= MAX_LOOKUPS && nanoTime.getAsLong() - start < MAX_NANOS) {
      return made.computeIfAbsent(question, this::fetch);
    }
    return made.getOrDefault(question, Optional.empty());
  }

  /** Returns the records of one set and their RRSIGs; none if the lookup failed. */
  List<Record> set(Name name, int type) {
    return get(name, type).stream()
        .flatMap(found -> found.answer.stream())
        .filter(record -> record.getRRsetType() == type && record.getName().equals(name))
        .collect(Collectors.toList());
  }

  private Optional<Answer> fetch(Record question) {
    try {
      return Optional.of(source.fetch(question));
    } catch (IOException e) {
      failed = true;
      return Optional.empty();
    }
  }
}
