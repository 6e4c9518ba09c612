package org.csprop.dnssec.device.validate;

import java.util.ArrayList;
import java.util.List;
import org.csprop.dnssec.device.validate.RecordSetValidator.Ruling;
import org.csprop.dnssec.device.validate.SignatureChecker.Signed;
import org.jspecify.annotations.Nullable;
import org.xbill.DNS.Record;
import org.xbill.DNS.SOARecord;
import org.xbill.DNS.Type;

/** How a {@link Lookup} ended. A failure holds no evidence, whose room the next attempt needs. */
public final class LookupOutcome {
  public static final String START_TIMES_UNCHECKED =
      "the clock may be behind, so the signatures' start times were not checked";

  /** The longest that a denial is kept. */
  public static final long MAX_NEGATIVE_TTL = 3600;

  private static final long MAX_SECURE_TTL = 86_400;

  /** Anyone can forge an unsigned record, and should not get to have it kept for long. */
  private static final long MAX_INSECURE_TTL = 3600;

  /** The second by which it was judged. */
  public final long time;

  /** The last second in which every signature that it rests on is valid, from the anchors down. */
  public final long expires;

  /** Why there is neither a secure nor an insecure answer, or null if there is one. */
  public final @Nullable Failure failure;

  /** What was accepted, in order. */
  public final List<Ruling> rulings;

  /** Without this, the result is not secure. */
  public final boolean checkedStartTimes;

  /** Whether a genuine signature starts after the lookup's time. */
  public final boolean acceptedEarlySignature;

  public final Record question;
  public final int rcode;
  public final List<CheckedSignature> links;

  /** Later attempts go on adding their queries to it. */
  private final LookupBudget budget;

  private LookupOutcome(
      Record question,
      int rcode,
      List<Ruling> rulings,
      @Nullable Failure failure,
      SignatureChecker signatures,
      LookupBudget budget) {
    this.question = question;
    this.rcode = rcode;
    this.rulings = rulings;
    this.failure = failure;
    this.budget = budget;
    links = signatures.links();
    time = signatures.now();
    expires = signatures.firstExpiry();
    checkedStartTimes = signatures.checksStartTimes();
    acceptedEarlySignature = signatures.acceptedEarly();
  }

  static LookupOutcome answered(
      Record question,
      int rcode,
      List<Ruling> rulings,
      SignatureChecker signatures,
      LookupBudget budget) {
    return new LookupOutcome(question, rcode, rulings, null, signatures, budget);
  }

  static LookupOutcome failed(
      Record question, Failure failure, SignatureChecker signatures, LookupBudget budget) {
    return new LookupOutcome(question, failure.rcode, List.of(), failure, signatures, budget);
  }

  public Verdict verdict() {
    if (failure != null) {
      return failure.verdict;
    }
    return reason() == null ? Verdict.SECURE : Verdict.INSECURE;
  }

  /** Returns why the verdict is not secure. */
  public @Nullable String reason() {
    if (failure != null) {
      return failure.reason;
    }
    String doubt = checkedStartTimes ? null : START_TIMES_UNCHECKED;
    for (Ruling ruling : rulings) {
      doubt = doubt != null ? doubt : ruling.insecureBecause;
    }
    return doubt;
  }

  /** Returns the most that any of its TTLs may be. */
  public long maxTtl() {
    if (failure != null || !checkedStartTimes) {
      return 0;
    }
    return Math.min(expires - time, reason() == null ? MAX_SECURE_TTL : MAX_INSECURE_TTL);
  }

  /** Returns for how long it may be kept. A denial with no SOA may not be (RFC 2308 section 5). */
  public long ttl() {
    long ttl = maxTtl();
    boolean hasLifetime = false;
    for (Ruling ruling : rulings) {
      List<Record> all = new ArrayList<>(ruling.records);
      for (Signed signed : ruling.support) {
        ttl = Math.min(ttl, Math.min(MAX_NEGATIVE_TTL, signed.ttl));
        all.add(signed.set.records.get(0));
      }
      ruling.hearsay.forEach(set -> all.addAll(set.records));
      for (Record record : all) {
        boolean isDenial = record instanceof SOARecord && ruling.records.isEmpty();
        long limit = isDenial ? Math.min(MAX_NEGATIVE_TTL, ((SOARecord) record).getMinimum()) : ttl;
        ttl = Math.min(ttl, Math.min(limit, record.getTTL()));
        hasLifetime |= isDenial || (!ruling.records.isEmpty() && isAskedFor(record));
      }
    }
    return hasLifetime ? ttl : 0;
  }

  private boolean isAskedFor(Record record) {
    return question.getType() == Type.ANY || question.getType() == record.getType();
  }

  public List<Record> answers() {
    List<Record> answers = new ArrayList<>();
    rulings.forEach(ruling -> answers.addAll(ruling.records));
    return answers;
  }

  public int queries() {
    return budget.queries();
  }
}
