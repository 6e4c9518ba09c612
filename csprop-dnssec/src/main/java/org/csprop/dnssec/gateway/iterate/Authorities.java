package org.csprop.dnssec.gateway.iterate;

import java.io.IOException;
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

  /** A reply that is degraded or doubtful is believed once a second one is no better. */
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

  /** Asks the zone. {@code addresses} finds the servers that came without glue. */
  Step ask(Delegation zone, Record question, Source addresses, QueryBudget work)
      throws IOException {
    return new Round(zone, question, addresses, work, false).run();
  }

  /** Likewise, but gives up on silence soon enough for another question to be tried. */
  Step probe(Delegation zone, Record question, Source addresses, QueryBudget work)
      throws IOException {
    return new Round(zone, question, addresses, work, true).run();
  }

  private final class Round {
    private final Delegation delegation;
    private final String zoneKey;
    private final Record question;
    private final Source addresses;
    private final QueryBudget work;
    private final boolean isProbe;
    private final Set<InetAddress> tried = new HashSet<>();
    private final List<InetAddress> silent = new ArrayList<>();
    private final List<InetAddress> resolvers = new ArrayList<>();
    private @Nullable Step best;
    private int secondBest;
    private String fault = "no name server has an address";

    Round(
        Delegation delegation,
        Record question,
        Source addresses,
        QueryBudget work,
        boolean isProbe) {
      this.isProbe = isProbe;
      this.delegation = delegation;
      this.question = question;
      this.addresses = addresses;
      this.work = work;
      zoneKey = new String(delegation.zone.toWireCanonical(), StandardCharsets.ISO_8859_1);
    }

    Step run() throws IOException {
      tryEachLead();
      for (InetAddress resolver : List.copyOf(resolvers)) {
        if (best == null) {
          send(resolver, 0, 1, true);
        }
      }
      if (!isProbe) {
        retrySilent();
      } else if (best == null && !silent.isEmpty()) {
        send(silent.get(0), 1, 1, false);
      }
      if (best == null) {
        throw new Unresolved(
            ExtendedErrorCodeOption.NO_REACHABLE_AUTHORITY,
            "no name server answered",
            "zone " + delegation.zone + ", " + fault);
      }
      return best;
    }

    private void tryEachLead() throws QueryBudget.Spent {
      int names = 0;
      for (Delegation.Lead lead : delegation.order(this::rank)) {
        if (isOver()) {
          break;
        }
        if (lead.address != null) {
          tryServer(lead, lead.address);
        } else if (names++ < MAX_GLUELESS_TRIED && work.enter(lead.name)) {
          tryName(lead);
        }
      }
    }

    /** Each pass waits longer, since the servers have been backed off. */
    private void retrySilent() throws QueryBudget.Spent {
      for (int sent = 1; sent < Attempt.MAX_COPIES && best == null && !silent.isEmpty(); ) {
        List<InetAddress> again = List.copyOf(silent);
        silent.clear();
        int copies = again.size() == 1 ? Attempt.MAX_COPIES - sent : 1;
        for (InetAddress address : again) {
          if (best == null) {
            send(address, sent, copies, resolvers.contains(address));
          }
        }
        sent += copies;
      }
    }

    private boolean isOver() {
      return (best != null && !isSecondBest(best))
          || secondBest == MAX_SECOND_BEST
          || tried.size() == MAX_SERVERS_TRIED;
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
      } finally {
        work.leave(lead.name);
      }
      if (!found) {
        work.countMissingServer();
      }
    }

    private void tryServer(Delegation.Lead lead, InetAddress address) throws QueryBudget.Spent {
      if (isOver() || tried.contains(address)) {
        return;
      }
      if (!policy.allows(address)) {
        fault = address.getHostAddress() + " is not public; see --allow-authority";
        return;
      }
      lead.lastAddress = address;
      ServerHistory history = history(address);
      // The one query that a server gets while it is down goes to a whole name.
      if (isProbe ? !history.isDown(question.getType()) : history.admits(question.getType())) {
        tried.add(address);
        send(address, 0, 1, false);
      } else {
        fault = address.getHostAddress() + " has stopped answering";
      }
    }

    private void send(InetAddress address, int sentBefore, int copies, boolean recurse)
        throws QueryBudget.Spent {
      ServerHistory history = history(address);
      Attempt attempt =
          new Attempt(network.to(address), history, sentBefore, copies, history.waitNanos());
      List<Object> key = List.of(address, delegation.zone, question, recurse);
      try {
        Step step = asking.run(key, work::nanosLeft, () -> exchange(attempt, recurse));
        history.setPoor(recurse || isSecondBest(step));
        keep(step);
      } catch (QueryBudget.Spent e) {
        throw e;
      } catch (IOException e) {
        fault = address.getHostAddress() + ": " + e.getMessage();
        if (e instanceof Attempt.Silence) {
          silent.add(address);
        } else {
          history.setPoor(true);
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

    private void keep(Step step) throws QueryBudget.Spent {
      work.hold(step.weight());
      secondBest += isSecondBest(step) ? 1 : 0;
      if (best == null || !isSecondBest(step) || best.isEmpty()) {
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
