package org.csprop.dnssec.device.daemon;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;
import org.csprop.dnssec.device.Validator;
import org.csprop.dnssec.device.validate.Failure;
import org.csprop.dnssec.device.validate.Inquiry;
import org.csprop.dnssec.device.validate.LookupOutcome;
import org.csprop.dnssec.device.validate.Settings;
import org.csprop.dnssec.device.validate.Verdict;
import org.csprop.dnssec.wire.LoopResponder;
import org.csprop.dnssec.wire.Query;
import org.csprop.dnssec.wire.ReuseTerms;
import org.csprop.ops.Meters;
import org.csprop.ops.Printable;
import org.xbill.DNS.DClass;
import org.xbill.DNS.EDNSOption;
import org.xbill.DNS.ExtendedErrorCodeOption;
import org.xbill.DNS.Flags;
import org.xbill.DNS.Message;
import org.xbill.DNS.Rcode;
import org.xbill.DNS.Record;

/**
 * A validating resolver for the programs on a device. Secure answers get AD, and bogus ones become
 * SERVFAIL with an Extended DNS Error. It lets a server reuse only verdicts, never failures.
 */
public final class LocalResolver implements LoopResponder {
  private static final long MAX_UNCHECKED_TTL = 86_400;

  /** With the longest question, such an error still fits in 512 bytes. */
  private static final int MAX_ERROR_TEXT = 220;

  private final WaitingLookups lookups;
  private final ClockGrace grace;
  private final LookupMetrics verdicts;
  private final Meters meters;
  private final LongSupplier nanoTime;
  private volatile Settings settings;
  private volatile Leeway leeway;

  public LocalResolver(Settings settings, WaitingLookups lookups, Leeway leeway, Meters meters) {
    this(settings, lookups, leeway, meters, System::nanoTime);
  }

  public LocalResolver(
      Settings settings,
      WaitingLookups lookups,
      Leeway leeway,
      Meters meters,
      LongSupplier nanoTime) {
    this.lookups = lookups;
    this.settings = settings;
    this.leeway = leeway;
    this.meters = meters;
    this.nanoTime = nanoTime;
    grace = new ClockGrace(nanoTime);
    verdicts = new LookupMetrics(meters, nanoTime);
    settings.gateways.register(meters);
  }

  @Override
  public CompletableFuture<byte[]> respond(Query query) {
    Record asked = query.message().getQuestion();
    if (asked.getDClass() != DClass.IN) {
      return unsupported(query, Rcode.REFUSED, "class IN only");
    }
    query.dropOtherRecords();
    Record question = Record.newRecord(asked.getName().canonicalize(), asked.getType(), DClass.IN);
    Settings current = settings;
    if (query.disablesChecking() && current.zoneOnDevice(question.getName()) == null) {
      return lookups.settle(new Inquiry(current, question)).thenApply(i -> unchecked(query, i));
    }
    if (!Validator.supports(question.getType())
        && current.zoneOnDevice(question.getName()) == null) {
      return unsupported(query, Rcode.NOTIMP, "this type is never signed; set CD");
    }
    return lookups
        .lookUp(current, question, query.reuse())
        .thenCompose(first -> answer(query, current, first));
  }

  Settings settings() {
    return settings;
  }

  void replace(Settings next) {
    settings = next;
  }

  /** Likewise for settings with other gateways. */
  void reconfigure(Settings next, Leeway nextLeeway) {
    next.gateways.register(meters);
    settings = next;
    leeway = nextLeeway;
  }

  private CompletableFuture<byte[]> answer(Query query, Settings used, LookupOutcome first) {
    Failure failure = first.failure;
    Duration length = leeway.clockGrace;
    return failure == null || !grace.covers(failure, length)
        ? CompletableFuture.completedFuture(checked(query, first))
        : lookups
            .lookUp(
                used.ignoringStartTimes(first.question.getName()), first.question, query.reuse())
            .thenApply(
                second -> checked(query, grace.admits(failure, second, length) ? second : first));
  }

  private static CompletableFuture<byte[]> unsupported(Query query, int rcode, String text) {
    return CompletableFuture.completedFuture(
        query.fail(rcode, ExtendedErrorCodeOption.NOT_SUPPORTED, text));
  }

  private byte[] checked(Query query, LookupOutcome finding) {
    verdicts.count(finding);
    ReuseTerms terms = query.reuse();
    if (finding.failure != null) {
      terms.isUnanswered = finding.failure.isUnanswered();
      return fail(query, finding.failure);
    }
    terms.rotatesAddresses = true;
    if (!finding.checkedStartTimes) {
      EDNSOption warning =
          new ExtendedErrorCodeOption(
              ExtendedErrorCodeOption.SIGNATURE_NOT_YET_VALID, LookupOutcome.START_TIMES_UNCHECKED);
      Message reply = query.newReply(finding.rcode, List.of(warning));
      new Sections(query, reply, 0).add(finding.rulings);
      return query.render(reply);
    }
    Message reply = query.newReply(finding.rcode, List.of());
    boolean secure = finding.verdict() == Verdict.SECURE;
    // Only a client that shows it knows the bit gets it (RFC 6840 section 5.8).
    if (secure && (query.wantsDnssec() || query.message().getHeader().getFlag(Flags.AD))) {
      reply.getHeader().setFlag(Flags.AD);
    }
    long maxTtl = finding.maxTtl();
    Sections sections = new Sections(query, reply, maxTtl);
    sections.add(finding.rulings);
    if (sections.isCacheable()) {
      terms.seconds = maxTtl;
      long maxStale = leeway.maxStale.toSeconds();
      if (maxStale > 0) {
        StaleTerm term = new StaleTerm(finding, sections.leastTtl() + maxStale, settings, nanoTime);
        terms.staleSeconds = term;
        terms.staleBytes = term.size();
      }
    }
    return query.render(reply);
  }

  private static byte[] unchecked(Query query, Inquiry inquiry) {
    try {
      Message given = inquiry.reply();
      Message reply = query.newReply(given.getRcode(), List.of());
      new Sections(query, reply, MAX_UNCHECKED_TTL).addUnchecked(given);
      return query.render(reply);
    } catch (Failure e) {
      return fail(query, e);
    }
  }

  /** No rcode of the gateway's is passed on, since nothing vouches for it. */
  private static byte[] fail(Query query, Failure failure) {
    String text = Printable.of(failure.reason).replaceAll("[^ -~]", "?");
    return query.fail(
        Rcode.SERVFAIL, failure.code, text.substring(0, Math.min(text.length(), MAX_ERROR_TEXT)));
  }
}
