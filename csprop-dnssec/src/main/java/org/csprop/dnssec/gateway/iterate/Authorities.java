package org.csprop.dnssec.gateway.iterate;

import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.LongSupplier;
import org.csprop.dnssec.gateway.source.Answer;
import org.csprop.dnssec.gateway.source.Attempt;
import org.csprop.dnssec.gateway.source.InFlight;
import org.csprop.dnssec.gateway.source.QueryBudget;
import org.csprop.dnssec.gateway.source.Question;
import org.csprop.dnssec.gateway.source.ServerHistory;
import org.csprop.dnssec.gateway.source.Source;
import org.csprop.dnssec.gateway.source.Unresolved;
import org.csprop.dnssec.gateway.source.UpstreamClient;
import org.csprop.dnssec.wire.Transport;
import org.csprop.ops.Lru;
import org.jspecify.annotations.Nullable;
import org.xbill.DNS.ExtendedErrorCodeOption;
import org.xbill.DNS.Flags;
import org.xbill.DNS.Name;
import org.xbill.DNS.Rcode;
import org.xbill.DNS.Record;
import org.xbill.DNS.Type;

/** Puts one question to a zone's servers, until one gives a usable reply. */
public final class Authorities {
  private static final int MAX_SERVERS_TRIED = 8;
  private static final int MAX_GLUELESS_TRIED = 4;
  private static final int MAX_HISTORIES = 4096;

  /**
   * No further server is tried once this many have a reply that is degraded or doubtful, and not
   * empty. IPv4 and IPv6 are counted apart, since one server may have an address of each.
   */
  private static final int MAX_SECOND_BEST = 2;

  private final Network network;
  private final AddressPolicy policy;
  private final UpstreamClient client;
  private final LongSupplier nanoTime;

  /** By zone as well as address, so that no zone can give another's servers a bad name. */
  private final Lru<String, ServerHistory> histories = new Lru<>(MAX_HISTORIES);

  /** Many copies of a query in flight would give a forged reply as many chances (RFC 5452). */
  private final InFlight<List<Object>, Step> asking;

  /** How name servers are reached. */
  public interface Network {
    Transport to(InetAddress server);
  }

  public Authorities(
      Network network, AddressPolicy policy, UpstreamClient client, LongSupplier nanoTime) {
    this.network = network;
    this.policy = policy;
    this.client = client;
    this.nanoTime = nanoTime;
    asking = new InFlight<>(client.merged);
  }

  /**
   * Asks the zone.
   *
   * @param addresses finds the servers that came without glue
   * @param ignoredProbe the servers that ignored this lookup's probe, and are asked even if down
   */
  Step ask(
      Delegation zone,
      Record question,
      Source addresses,
      Set<InetAddress> ignoredProbe,
      QueryBudget work)
      throws IOException {
    return new Round(zone, question, addresses, ignoredProbe, work, false).run();
  }

  /**
   * Likewise, but gives up on silence soon enough for another question to be tried, and adds the
   * silent servers to {@code ignoredProbe}.
   */
  Step probe(
      Delegation zone,
      Record question,
      Source addresses,
      Set<InetAddress> ignoredProbe,
      QueryBudget work)
      throws IOException {
    Round round = new Round(zone, question, addresses, Set.of(), work, true);
    try {
      return round.run();
    } finally {
      ignoredProbe.addAll(round.silent);
    }
  }

  private final class Round {
    private final Delegation delegation;
    private final String zoneKey;
    private final Record question;
    private final Source addresses;
    private final Set<InetAddress> ignoredProbe;
    private final QueryBudget work;
    private final boolean isProbe;
    private final Set<InetAddress> tried = new HashSet<>();
    private final List<InetAddress> silent = new ArrayList<>();
    private final List<InetAddress> resolvers = new ArrayList<>();
    private final Set<InetAddress> askedToRecurse = new HashSet<>();
    private @Nullable Step best;
    private int secondBestOverIpv4;
    private int secondBestOverIpv6;

    /** Whether a server was passed over or failed, which may have had a better reply. */
    private boolean leftOneOut;

    private String fault = "no name server has an address";

    Round(
        Delegation delegation,
        Record question,
        Source addresses,
        Set<InetAddress> ignoredProbe,
        QueryBudget work,
        boolean isProbe) {
      this.isProbe = isProbe;
      this.delegation = delegation;
      this.question = question;
      this.addresses = addresses;
      this.ignoredProbe = ignoredProbe;
      this.work = work;
      zoneKey = new String(delegation.zone.toWireCanonical(), StandardCharsets.ISO_8859_1);
    }

    Step run() throws IOException {
      try {
        tryEachLead();
        askResolvers();
        if (!isProbe) {
          retrySilent();
        } else if (wantsBetter() && !silent.isEmpty()) {
          retry(silent.get(0), 1, 1);
        }
        askResolvers();
      } catch (QueryBudget.Spent e) {
        if (best == null || best.isEmpty()) {
          throw e;
        }
        leftOneOut = true;
      }
      if (best == null) {
        throw new Unresolved(
            ExtendedErrorCodeOption.NO_REACHABLE_AUTHORITY,
            "no name server answered",
            "zone " + delegation.zone + ", " + fault);
      }
      return best.isDoubtful && (leftOneOut || !silent.isEmpty()) ? best.degraded() : best;
    }

    private boolean wantsBetter() {
      return best == null || best.isDoubtful;
    }

    private void tryEachLead() throws QueryBudget.Spent {
      int names = 0;
      for (Delegation.Lead lead : delegation.order(this::rank)) {
        if (best != null && !isSecondBest(best)) {
          break;
        }
        if (lead.address != null) {
          tryServer(lead, lead.address);
        } else if (!isOver() && names++ < MAX_GLUELESS_TRIED && work.enter(lead.name)) {
          tryName(lead);
        } else {
          leftOneOut |= !lead.isLastResort;
        }
      }
    }

    private void askResolvers() throws QueryBudget.Spent {
      for (InetAddress resolver : List.copyOf(resolvers)) {
        if (wantsBetter() && askedToRecurse.add(resolver)) {
          send(resolver, 0, 1, true);
        }
      }
    }

    /**
     * Each pass waits longer, since the servers have been backed off. With a reply in hand no
     * server gets all the time that is left, and one pass is enough if that is short.
     */
    private void retrySilent() throws QueryBudget.Spent {
      for (int sent = 1; sent < Attempt.MAX_COPIES && !silent.isEmpty(); ) {
        int copies = silent.size() == 1 && best == null ? Attempt.MAX_COPIES - sent : 1;
        for (InetAddress address : List.copyOf(silent)) {
          if (best == null || (best.isDoubtful && (sent == 1 || !work.isRunningLow()))) {
            retry(address, sent, copies);
          }
        }
        sent += copies;
      }
    }

    private void retry(InetAddress address, int sentBefore, int copies) throws QueryBudget.Spent {
      silent.remove(address);
      send(address, sentBefore, copies, askedToRecurse.contains(address));
    }

    private boolean isOver() {
      return (best != null && !isSecondBest(best))
          || Math.max(secondBestOverIpv4, secondBestOverIpv6) >= MAX_SECOND_BEST
          || tried.size() == MAX_SERVERS_TRIED
          || (isProbe && best == null && work.isRunningLow());
    }

    private void tryName(Delegation.Lead lead) throws QueryBudget.Spent {
      boolean found = false;
      try {
        for (int type : List.of(Type.A, Type.AAAA)) {
          Answer answer = addresses.fetch(Question.unchecked(lead.name, type), work);
          List<InetAddress> all =
              Delegation.addresses(answer.answer.stream().limit(Delegation.MAX_ADDRESSES));
          for (InetAddress address : ServerHistory.ranked(all, this::rank)) {
            found = true;
            tryServer(lead, address);
          }
          if (isOver() || answer.rcode != Rcode.NOERROR) {
            break;
          }
        }
      } catch (QueryBudget.Spent e) {
        throw e;
      } catch (IOException e) {
        fault = "no address for " + lead.name;
        leftOneOut |= !lead.isLastResort;
      } finally {
        work.leave(lead.name);
      }
      if (!found) {
        work.countMissingServer();
      }
    }

    private void tryServer(Delegation.Lead lead, InetAddress address) throws QueryBudget.Spent {
      if (tried.contains(address)) {
        return;
      }
      if (!policy.allows(address)) {
        fault = address.getHostAddress() + " is not public; see --allow-authority";
        return;
      }
      if (isOver()) {
        leftOneOut = true;
        return;
      }
      lead.lastAddress = address;
      ServerHistory history = history(address);
      // The one query that a server gets while it is down goes to a whole name.
      if (isProbe
          ? !history.isDownOrMute(question.getType())
          : ignoredProbe.contains(address) || history.admits(question, work)) {
        tried.add(address);
        send(address, 0, 1, false);
      } else {
        leftOneOut = true;
        fault = address.getHostAddress() + " has stopped answering";
      }
    }

    private void send(InetAddress address, int sentBefore, int copies, boolean recurse)
        throws QueryBudget.Spent {
      ServerHistory history = history(address);
      long wait = history.waitNanos();
      if (isProbe) {
        long usual = (sentBefore == 0 ? 1 : ServerHistory.BACK_OFF) * history.usualWaitNanos();
        // The whole name needs the rest.
        wait = Math.min(usual, work.nanosLeft() / 3);
      } else if (best != null) {
        // A dead server's back-off must not hold up a reply that is already in hand.
        wait = Math.min(wait, ServerHistory.BACK_OFF * history.usualWaitNanos());
      }
      Attempt attempt =
          new Attempt(network.to(address), history, sentBefore, copies, wait, isProbe);
      List<Object> key = List.of(address, delegation.zone, question, recurse);
      try {
        Step step = asking.run(key, work::nanosLeft, () -> exchange(attempt, recurse));
        history.setPoor(recurse || isSecondBest(step));
        keep(address, step);
      } catch (QueryBudget.Spent e) {
        throw e;
      } catch (IOException e) {
        fault = address.getHostAddress() + ": " + e.getMessage();
        if (e instanceof Attempt.Silence) {
          silent.add(address);
        } else {
          history.setPoor(true);
          leftOneOut |= !(e instanceof Scrubber.OnlyRecurses);
        }
        if (e instanceof Scrubber.OnlyRecurses) {
          resolvers.add(address);
        }
      }
    }

    private Step exchange(Attempt attempt, boolean recurse) throws IOException {
      try {
        return client.ask(
            attempt,
            question,
            recurse ? List.of(Flags.RD, Flags.CD) : List.of(),
            work,
            reply -> Scrubber.scrub(delegation, question, recurse, reply, client.now()));
      } catch (IOException e) {
        // Those who wait for this query must not blame the server for this lookup's end.
        work.check();
        throw e;
      }
    }

    private void keep(InetAddress address, Step step) throws QueryBudget.Spent {
      work.hold(step.weight());
      if (isSecondBest(step) && !(step.isEmpty() && step.isDoubtful)) {
        if (address instanceof Inet4Address) {
          secondBestOverIpv4++;
        } else {
          secondBestOverIpv6++;
        }
      }
      if (best == null
          || !isSecondBest(step)
          || (best.isEmpty() && (best.isDoubtful || !step.isEmpty()))) {
        best = step;
      }
      if (delegation.zone.equals(Name.root)) {
        client.noteAnswer();
      }
    }

    private int rank(InetAddress address) {
      ServerHistory known = histories.get(key(address));
      return known == null ? ServerHistory.UNKNOWN_RANK : known.rank();
    }

    private ServerHistory history(InetAddress address) {
      synchronized (histories) {
        ServerHistory history = histories.get(key(address));
        if (history == null) {
          history = new ServerHistory(nanoTime);
          histories.put(key(address), history);
        }
        return history;
      }
    }

    private String key(InetAddress address) {
      return zoneKey + address.getHostAddress();
    }
  }

  private static boolean isSecondBest(Step step) {
    return step.isDegraded || step.isDoubtful;
  }
}
