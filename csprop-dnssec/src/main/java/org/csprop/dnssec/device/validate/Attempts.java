package org.csprop.dnssec.device.validate;

import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.csprop.dnssec.transport.GatewayRotation;
import org.csprop.dnssec.transport.GatewayRotation.Member;
import org.jspecify.annotations.Nullable;
import org.xbill.DNS.Record;

/**
 * Starts a failed lookup again at the next gateway. Only proven zones carry over, so a lie told in
 * one attempt cannot spoil another.
 */
public final class Attempts {
  /** An accepted RRSIG, with its two names and the longest signature. */
  private static final int LINK_BYTES = 2048;

  private final Settings settings;
  private final Record question;
  private final int checksPerTurn;
  private final Instant now;
  private final Route route;
  private final LookupBudget budget;
  private final Map<Member, Failure> failed = new LinkedHashMap<>();
  private Lookup attempt;
  private @Nullable LookupOutcome reported;
  private int reportedRank;
  private boolean hasMetForgery;

  /** Prepares a lookup that stops whenever it has made this many more signature checks. */
  public Attempts(Settings settings, Record question, int checksPerTurn) {
    this.settings = settings;
    this.question = question;
    this.checksPerTurn = checksPerTurn;
    now = settings.clock.instant();
    route = new Route(settings.gateways);
    budget = new LookupBudget(settings.gateways.nanoTime);
    attempt = new Lookup(settings, question, now, route, budget);
  }

  /** Runs a whole lookup on this thread, which waits for the gateways. */
  public static LookupOutcome run(Settings settings, Record question) {
    Attempts attempts = new Attempts(settings, question, Integer.MAX_VALUE);
    LookupOutcome outcome;
    while ((outcome = attempts.advance()) == null) {
      Objects.requireNonNull(attempts.awaited()).await();
    }
    return outcome;
  }

  /**
   * Returns the attempt that reached a verdict; or else the first of those that say most. If it
   * returns null, settle what is {@link #awaited}, and call it again.
   */
  public @Nullable LookupOutcome advance() {
    while (true) {
      LookupOutcome outcome = attempt.advance(checksPerTurn);
      if (outcome == null) {
        return null;
      }
      if (outcome.failure == null) {
        failed.forEach((gateway, cause) -> blame(settings.gateways, gateway, cause));
        return outcome;
      }
      hasMetForgery |= outcome.failure.verdict == Verdict.BOGUS;
      if (reported == null || rank(outcome.failure) > reportedRank) {
        reported = outcome;
        reportedRank = rank(outcome.failure);
      }
      if (!startAgain(outcome.failure)) {
        return reported;
      }
    }
  }

  /** Returns the query that the lookup waits for, or null if it has only ended its turn. */
  public @Nullable Inquiry awaited() {
    return attempt.awaited();
  }

  /** Tells whether an attempt has been bogus, whatever the later ones may bring. */
  public boolean hasMetForgery() {
    return hasMetForgery;
  }

  /** Returns a bound on the heap that the lookup takes. */
  public long heldBytes() {
    return budget.heldBytes() + (reported == null ? 0 : (long) LINK_BYTES * reported.links.size());
  }

  /** Returns the error that ends the lookup, and blames no gateway. */
  public LookupOutcome abandon(String reason) {
    return attempt.failed(Failure.error(reason));
  }

  /** Returns false if no gateway is left. */
  private boolean startAgain(Failure failure) {
    Member gateway = route.current();
    if (gateway == null) {
      return false;
    }
    // One that took over in mid-lookup is not to blame for what it inherited, and starts afresh.
    if (!route.endAttemptWasMixed()) {
      if (!route.leave()) {
        return false;
      }
      failed.put(gateway, failure);
    }
    budget.startAgain();
    attempt = new Lookup(settings, question, now, route, budget);
    return true;
  }

  /**
   * A lie comes before silence, but must not hide from the clock grace that the clock is behind.
   */
  private static int rank(Failure failure) {
    if (failure.suggestsEarlyClock()) {
      return 2;
    }
    return failure.verdict == Verdict.BOGUS ? 1 : 0;
  }

  private static void blame(GatewayRotation gateways, Member gateway, Failure cause) {
    if (cause.verdict == Verdict.BOGUS) {
      gateways.setAside(gateway, "its answer was bogus, and another's was not: " + cause.reason);
    } else {
      gateways.demote(gateway);
    }
  }
}
