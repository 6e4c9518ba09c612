package org.csprop.dnssec.gateway.iterate;

import java.io.IOException;
import java.net.InetAddress;
import java.time.Clock;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongSupplier;
import org.csprop.dnssec.gateway.source.Answer;
import org.csprop.dnssec.gateway.source.AnswerCache;
import org.csprop.dnssec.gateway.source.InFlight;
import org.csprop.dnssec.gateway.source.QueryBudget;
import org.csprop.dnssec.gateway.source.Question;
import org.csprop.dnssec.gateway.source.Source;
import org.csprop.dnssec.gateway.source.Unresolved;
import org.csprop.ops.Meters;
import org.csprop.ops.Printable;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.xbill.DNS.DClass;
import org.xbill.DNS.Message;
import org.xbill.DNS.Name;
import org.xbill.DNS.Rcode;
import org.xbill.DNS.Record;
import org.xbill.DNS.Section;
import org.xbill.DNS.Type;

/**
 * Finds answers by following referrals from the root, and aliases from zone to zone.
 *
 * <p>Lookups for name servers' addresses are cached but never merged, since two zones may each hold
 * the other's servers. Priming and single queries are merged, and neither waits for a lookup.
 */
public final class Recursor implements Source {
  private static final Logger LOG = LoggerFactory.getLogger(Recursor.class);
  private static final int MAX_ALIASES = 16;
  private static final long ADDRESS_CACHE_BYTES = 1 << 20;

  private final Delegation hints;
  private final Authorities authorities;
  private final DelegationCache delegations;
  private final Source addresses;
  private final @Nullable Minimiser minimiser;
  private final Clock clock;
  private final InFlight<Name, Delegation> priming = new InFlight<>(new LongAdder());

  /** Keeps an outage to one line of the log. */
  private volatile boolean down;

  public Recursor(
      List<InetAddress> hints,
      Authorities authorities,
      boolean minimises,
      LongSupplier nanoTime,
      Clock clock) {
    this.clock = clock;
    minimiser = minimises ? new Minimiser(nanoTime) : null;
    this.hints = Delegation.ofRoot(hints);
    this.authorities = authorities;
    delegations = new DelegationCache(nanoTime);
    addresses = new AnswerCache(this::resolve, ADDRESS_CACHE_BYTES, nanoTime, Meters.NONE);
  }

  @Override
  public Answer fetch(Question question, QueryBudget work) throws IOException {
    Record asked = question.record;
    if (asked.getDClass() != DClass.IN) {
      return Answer.of(message(Rcode.REFUSED, Set.of(), Set.of()), asked.getType(), false);
    }
    try {
      return resolve(question, work);
    } catch (IOException e) {
      LOG.debug("cannot resolve {}: {}", asked.getName(), Printable.of(e));
      throw e;
    }
  }

  private Answer resolve(Question question, QueryBudget work) throws IOException {
    int type = question.record.getType();
    Set<Record> answer = new LinkedHashSet<>();
    Set<Record> authority = new LinkedHashSet<>();
    Set<Name> visited = new HashSet<>();
    boolean degraded = false;
    Name name = question.record.getName();
    while (visited.add(name)) {
      Step step = find(Record.newRecord(name, type, DClass.IN), work);
      answer.addAll(step.answer);
      authority.addAll(step.authority);
      degraded |= step.isDegraded;
      if (step.alias == null) {
        return Answer.of(message(step.rcode, answer, authority), type, degraded)
            .withinSignatures(clock.instant());
      }
      if (visited.size() > MAX_ALIASES) {
        throw new Unresolved("more than " + MAX_ALIASES + " aliases");
      }
      name = step.alias;
    }
    throw new Unresolved("the aliases form a loop");
  }

  private Step find(Record question, QueryBudget work) throws IOException {
    Name name = question.getName();
    if (question.getType() != Type.DS || name.equals(Name.root)) {
      return descend(closest(name, work), question, work);
    }
    Name above = new Name(name, 1);
    Step step = descend(closest(above, work), question, work);
    if (step.isDenialBy(name)) {
      // A server for both the child and a zone above the parent answers as the child (RFC 4035
      // section 3.1.4.1). A question about the name above finds the parent's servers.
      Delegation parent = zoneOf(above, work);
      step = descend(parent, question, work);
      if (step.isDenialBy(name)) {
        throw new Unresolved("only the child zone answers for the DS set");
      }
    }
    return step;
  }

  /** Each referral, and each probe that does not end the probing, gains a label. So this ends. */
  private Step descend(Delegation from, Record question, QueryBudget work) throws IOException {
    Name name = question.getName();
    Delegation zone = from;
    Name known = zone.zone;
    int probes = 0;
    Set<InetAddress> ignoredProbe = new HashSet<>();
    while (true) {
      Name part = minimiser == null ? name : minimiser.next(name, known, probes, work);
      Optional<Delegation> child;
      if (minimiser == null || part.equals(name)) {
        Step step = ask(zone, question, ignoredProbe, work);
        child = step.referral();
        if (child.isEmpty()) {
          return step;
        }
      } else {
        probes++;
        Optional<Step> step = probe(zone, part, ignoredProbe, work).filter(Step::allowsNamesBelow);
        child = step.flatMap(Step::referral);
        if (step.isPresent() && child.isEmpty()) {
          minimiser.noteUncut(part);
        }
        // Many servers deny, refuse or ignore a name that has only names below it.
        known = step.isPresent() ? part : name;
      }
      if (child.isPresent()) {
        zone = child.get();
        known = zone.zone;
        ignoredProbe.clear();
      }
    }
  }

  /** Asks about a part of the name, with the type that servers are least likely to mishandle. */
  private Optional<Step> probe(
      Delegation zone, Name part, Set<InetAddress> ignoredProbe, QueryBudget work)
      throws IOException {
    try {
      Step step =
          authorities.probe(
              zone, Record.newRecord(part, Type.A, DClass.IN), addresses, ignoredProbe, work);
      step.referral().ifPresent(child -> delegations.put(child, zone.zone));
      return Optional.of(step);
    } catch (QueryBudget.Spent e) {
      delegations.doubt(zone.zone);
      throw e;
    } catch (Unresolved e) {
      return Optional.empty();
    }
  }

  private Delegation zoneOf(Name name, QueryBudget work) throws IOException {
    Record question = Record.newRecord(name, Type.SOA, DClass.IN);
    Delegation zone = closest(name, work);
    while (true) {
      Optional<Delegation> child = ask(zone, question, Set.of(), work).referral();
      if (child.isEmpty()) {
        return zone;
      }
      zone = child.get();
    }
  }

  private Step ask(
      Delegation zone, Record question, Set<InetAddress> ignoredProbe, QueryBudget work)
      throws IOException {
    try {
      Step step = authorities.ask(zone, question, addresses, ignoredProbe, work);
      step.referral().ifPresent(child -> delegations.put(child, zone.zone));
      return step;
    } catch (IOException e) {
      delegations.doubt(zone.zone);
      throw e;
    }
  }

  private Delegation closest(Name name, QueryBudget work) throws IOException {
    Optional<Delegation> known = delegations.closest(name);
    return known.isPresent()
        ? known.get()
        : priming.run(Name.root, work::nanosLeft, () -> prime(work));
  }

  /** Asks the hints who serves the root now (RFC 8109). They stay as a last resort. */
  private Delegation prime(QueryBudget work) throws IOException {
    Step step;
    try {
      step = ask(hints, Record.newRecord(Name.root, Type.NS, DClass.IN), Set.of(), work);
    } catch (IOException e) {
      if (!down) {
        down = true;
        LOG.warn("no root server answers: {}", Printable.of(e));
      }
      throw e;
    }
    down = false;
    if (step.delegation == null) {
      return hints;
    }
    Delegation root = step.delegation.backedBy(hints);
    delegations.put(root, Name.root);
    return root;
  }

  private static Message message(int rcode, Set<Record> answer, Set<Record> authority) {
    Message message = new Message(0);
    message.getHeader().setRcode(rcode);
    answer.forEach(record -> message.addRecord(record, Section.ANSWER));
    authority.forEach(record -> message.addRecord(record, Section.AUTHORITY));
    return message;
  }
}
