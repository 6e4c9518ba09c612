package org.csprop.dnssec.device.daemon;

import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongSupplier;
import org.csprop.dnssec.device.validate.CheckedSignature;
import org.csprop.dnssec.device.validate.LookupOutcome;
import org.csprop.dnssec.device.validate.Verdict;
import org.csprop.ops.Meters;
import org.csprop.ops.Printable;
import org.csprop.proof.Accepted.Proof;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.xbill.DNS.Type;

/** Counts a daemon's lookups, logs those that fail, and warns once of a missing or bad proof. */
final class LookupMetrics {
  private static final Logger LOG = LoggerFactory.getLogger(LookupMetrics.class);

  private final Map<Verdict, LongAdder> lookups = new EnumMap<>(Verdict.class);
  private final Map<Proof, LongAdder> signatures = new EnumMap<>(Proof.class);
  private final Set<Proof> warned = ConcurrentHashMap.newKeySet();

  /** Apart, so that names which time out cannot keep a forgery out of the log. */
  private final LogRation bogus;

  private final LogRation errors;

  LookupMetrics(Meters meters, LongSupplier nanoTime) {
    bogus = new LogRation(LOG::warn, nanoTime);
    errors = new LogRation(LOG::warn, nanoTime);
    for (Verdict status : Verdict.values()) {
      lookups.put(
          status,
          meters.counter(
              "lookups",
              "Lookups that no cached reply met, by verdict.",
              "status",
              status.toString()));
    }
    for (Proof state : Proof.values()) {
      String help = "Signatures accepted, by what became of the proof.";
      signatures.put(state, meters.counter("signatures", help, "proof", label(state)));
    }
  }

  void count(LookupOutcome outcome) {
    Objects.requireNonNull(lookups.get(outcome.verdict())).increment();
    for (CheckedSignature link : outcome.links) {
      Proof state = link.accepted.proof;
      Objects.requireNonNull(signatures.get(state)).increment();
      if ((state == Proof.MISSING || state == Proof.BAD) && warned.add(state)) {
        LOG.warn(
            "the proof for {} {} was {}, so it was verified in full; more of these are only"
                + " counted",
            link.rrsig.getName(),
            Type.string(link.rrsig.getTypeCovered()),
            label(state));
      }
    }
    if (LOG.isDebugEnabled()) {
      LOG.debug("{}", Printable.of(describe(outcome)));
    } else if (outcome.failure != null) {
      (outcome.verdict() == Verdict.BOGUS ? bogus : errors).offerOrCount(describe(outcome));
    }
  }

  private static String describe(LookupOutcome outcome) {
    String reason = outcome.reason();
    return (outcome.question.getName() + " " + Type.string(outcome.question.getType()))
        + (": " + outcome.verdict() + (reason == null ? "" : ": " + reason));
  }

  private static String label(Proof state) {
    return state.name().toLowerCase(Locale.ROOT);
  }
}
