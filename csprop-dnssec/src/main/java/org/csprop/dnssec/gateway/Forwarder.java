package org.csprop.dnssec.gateway;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.csprop.dnssec.gateway.source.Answer;
import org.csprop.dnssec.gateway.source.Attempt;
import org.csprop.dnssec.gateway.source.QueryBudget;
import org.csprop.dnssec.gateway.source.Question;
import org.csprop.dnssec.gateway.source.ServerHistory;
import org.csprop.dnssec.gateway.source.Source;
import org.csprop.dnssec.gateway.source.UpstreamClient;
import org.csprop.dnssec.wire.Messages;
import org.csprop.dnssec.wire.Transport;
import org.csprop.ops.Printable;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.xbill.DNS.Flags;
import org.xbill.DNS.Rcode;
import org.xbill.DNS.Record;

/**
 * Asks the upstreams in turn, starting with the last one that answered with EDNS, and then again
 * those that were silent. None is ever left out, since silence may be the fault of the name.
 */
final class Forwarder implements Source {
  private static final Logger LOG = LoggerFactory.getLogger(Forwarder.class);

  /** However fast an upstream is from its cache, it needs time for what is not there. */
  private static final long MIN_WAIT_NANOS = TimeUnit.SECONDS.toNanos(1);

  private final List<Upstream> upstreams = new ArrayList<>();
  private final UpstreamClient client;
  private volatile Upstream preferred;

  /** Keeps an outage to one line of the log. */
  private volatile boolean down;

  private static final class Upstream {
    final Transport transport;
    final ServerHistory history;

    Upstream(Transport transport, ServerHistory history) {
      this.transport = transport;
      this.history = history;
    }

    /** The back-off is each question's own, so a dead zone does not lengthen the others' waits. */
    long waitNanos(int sentBefore) {
      long first = Math.max(MIN_WAIT_NANOS, history.resolverWaitNanos());
      return first * (long) Math.pow(ServerHistory.BACK_OFF, sentBefore);
    }
  }

  Forwarder(List<Transport> transports, UpstreamClient client, LongSupplier nanoTime) {
    transports.forEach(each -> upstreams.add(new Upstream(each, new ServerHistory(nanoTime))));
    this.client = client;
    preferred = upstreams.get(0);
  }

  @Override
  public Answer fetch(Question question, QueryBudget work) throws IOException {
    return new Round(question, work).run();
  }

  private List<Upstream> order() {
    Upstream first = preferred;
    return ServerHistory.ranked(upstreams, each -> each == first ? -1 : each.history.rank());
  }

  private final class Round {
    private final Question question;
    private final QueryBudget work;
    private @Nullable Answer best;
    private IOException failure = new IOException("the upstream rejects the query's format");

    Round(Question question, QueryBudget work) {
      this.question = question;
      this.work = work;
    }

    Answer run() throws IOException {
      try {
        List<Upstream> left = order();
        for (int sent = 0; sent < Attempt.MAX_COPIES && !left.isEmpty() && !hasAnswer(); ) {
          int copies = left.size() == 1 ? Attempt.MAX_COPIES - sent : 1;
          left = askEach(left, sent, copies);
          sent += copies;
        }
      } catch (QueryBudget.Spent e) {
        failure = e;
        // One upstream's error is not the question's failure, if another had too little time.
        best = hasAnswer() ? best : null;
      }
      if (best != null) {
        return best;
      }
      // While other names are answered, this one's failure is no outage.
      if (!down && !client.hadAnswerWithin(Duration.ofNanos(work.nanosSpent()))) {
        down = true;
        LOG.warn("no upstream answers: {}", Printable.of(failure));
      }
      throw failure;
    }

    private boolean hasAnswer() {
      return best != null && Messages.isAnswer(best.rcode);
    }

    /** Returns those that were silent. */
    private List<Upstream> askEach(List<Upstream> some, int sent, int copies)
        throws QueryBudget.Spent {
      List<Upstream> silent = new ArrayList<>();
      for (Upstream upstream : some) {
        try {
          Attempt attempt =
              new Attempt(
                  upstream.transport, upstream.history, sent, copies, upstream.waitNanos(sent));
          if (settles(ask(attempt))) {
            preferred = upstream;
            break;
          }
        } catch (QueryBudget.Spent e) {
          throw e;
        } catch (IOException e) {
          // Neither the failure cache nor those who wait may take this lookup's end for a failure.
          work.check();
          if (e instanceof Attempt.Silence) {
            silent.add(upstream);
          }
          failure = e;
        }
      }
      return silent;
    }

    private Answer ask(Attempt attempt) throws IOException {
      Record asked = question.record;
      return client.ask(
          attempt,
          asked,
          question.checkingDisabled ? List.of(Flags.RD, Flags.CD) : List.of(Flags.RD),
          work,
          reply -> {
            Answer answer = Answer.of(reply, asked.getType(), UpstreamClient.isDegraded(reply));
            work.hold(answer.weight());
            return answer.withinSignatures(client.now());
          });
    }

    /** Keeps the better answer, and tells whether no other upstream need be asked. */
    private boolean settles(Answer answer) {
      if (Messages.isAnswer(answer.rcode)) {
        client.noteAnswer();
        down = false;
        best = answer;
        return !answer.isDegraded;
      }
      // FORMERR and the extended codes are about our query, and would mislead the client.
      if (!hasAnswer() && answer.rcode != Rcode.FORMERR && answer.rcode < Rcode.BADVERS) {
        best = answer;
      }
      return false;
    }
  }
}
