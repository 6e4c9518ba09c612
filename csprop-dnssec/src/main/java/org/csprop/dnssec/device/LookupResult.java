package org.csprop.dnssec.device;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.csprop.dnssec.device.validate.LookupOutcome;
import org.csprop.dnssec.wire.Records;
import org.csprop.ops.Printable;
import org.csprop.rsa.Check;
import org.jspecify.annotations.Nullable;
import org.xbill.DNS.Name;
import org.xbill.DNS.Record;

/** The outcome of a lookup, which only a {@link Validator} can make. Immutable. */
public final class LookupResult {
  private final Record question;
  private final Status status;
  private final int rcode;
  private final List<Record> answers;
  private final @Nullable String reason;
  private final List<Link> links;
  private final int roundTrips;

  LookupResult(LookupOutcome outcome) {
    question = outcome.question;
    status = Status.valueOf(outcome.verdict().name());
    rcode = outcome.rcode;
    answers = List.copyOf(outcome.answers());
    String doubt = outcome.reason();
    reason = doubt == null ? null : Printable.of(doubt);
    Link[] accepted = new Link[outcome.links.size()];
    Arrays.setAll(accepted, i -> new Link(outcome.links.get(i)));
    links = List.of(accepted);
    roundTrips = outcome.queries();
  }

  private LookupResult(LookupResult first, List<Record> answers) {
    question = first.question;
    status = first.status;
    rcode = first.rcode;
    reason = first.reason;
    this.answers = answers;
    links = List.of();
    roundTrips = 0;
  }

  /** Returns it as a cache gives it, after fewer seconds than any of its TTLs. */
  LookupResult aged(long seconds) {
    Record[] older = new Record[answers.size()];
    Arrays.setAll(older, i -> Records.withTtl(answers.get(i), answers.get(i).getTTL() - seconds));
    return new LookupResult(this, List.of(older));
  }

  /** Returns the name asked for. */
  public Name name() {
    return question.getName();
  }

  /** Returns the type asked for. */
  public int type() {
    return question.getType();
  }

  /** Returns the verdict. Read it before the answers. */
  public Status status() {
    return status;
  }

  /** Returns the rcode: proven when secure, SERVFAIL when bogus. */
  public int rcode() {
    return rcode;
  }

  /**
   * Returns the aliases that were followed, then the records asked for, without RRSIGs. A signed
   * record has the canonical form that was verified, and a TTL that its signature allows. Empty
   * when the status is bogus or error.
   */
  public List<Record> answers() {
    return answers;
  }

  /** Returns why the result is not secure, as one printable line. */
  public Optional<String> reason() {
    return Optional.ofNullable(reason);
  }

  /** Returns the signatures accepted, in order. What earlier lookups validated adds none. */
  public List<Link> links() {
    return links;
  }

  /** Counts the signatures that this check finally accepted. */
  public int checks(Check check) {
    return (int) links.stream().filter(link -> link.check() == check).count();
  }

  /** Counts the DNS queries sent, which is none for a cached result. */
  public int roundTrips() {
    return roundTrips;
  }
}
