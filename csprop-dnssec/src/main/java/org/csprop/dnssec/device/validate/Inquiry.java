package org.csprop.dnssec.device.validate;

import java.io.IOException;
import java.util.List;
import org.csprop.dnssec.device.validate.LookupBudget.Work;
import org.csprop.dnssec.transport.GatewayRotation.Member;
import org.csprop.dnssec.transport.ReplyListener;
import org.csprop.dnssec.wire.Messages;
import org.csprop.ops.Faults;
import org.csprop.ops.Printable;
import org.jspecify.annotations.Nullable;
import org.xbill.DNS.EDNSOption;
import org.xbill.DNS.ExtendedErrorCodeOption;
import org.xbill.DNS.Message;
import org.xbill.DNS.Rcode;
import org.xbill.DNS.Record;
import org.xbill.DNS.Type;

/**
 * One question, put to a route's gateways in turn until one gives NOERROR or NXDOMAIN. It sends
 * nothing itself: its caller takes each {@link #query} to the {@link #nextGateway}, and reports.
 */
public final class Inquiry implements ReplyListener {
  final Record question;
  private final List<EDNSOption> options;
  private final Route route;
  private final LookupBudget budget;
  private final int firstAsked;
  private @Nullable Message reply;
  private @Nullable Failure failure;
  private boolean isSettled;

  /** Makes one that belongs to no lookup, and asks for no proofs. */
  public Inquiry(Settings settings, Record question) {
    this(new Route(settings.gateways), question, List.of(), new LookupBudget());
  }

  Inquiry(Route route, Record question, List<EDNSOption> options, LookupBudget budget) {
    this.route = route;
    this.question = question;
    this.options = options;
    this.budget = budget;
    firstAsked = route.position();
  }

  /** Returns the gateway to ask now, or null if {@link #reply} is ready. */
  public @Nullable Member nextGateway() {
    Member gateway = route.current();
    if (isSettled || gateway == null) {
      return null;
    }
    if (budget.isOutOfTime()) {
      // Or else those that used up the time would do the same to every later lookup.
      route.demoteThoseLeft(0);
    }
    try {
      budget.spend(Work.QUERY);
    } catch (Failure e) {
      settle(e);
      return null;
    }
    route.startWaiting();
    return gateway;
  }

  /** Returns the query, with a new id each time. */
  public byte[] query() {
    return Messages.query(question, options);
  }

  @Override
  public void replied(byte[] wire) {
    Message message;
    try {
      budget.countBytes(wire.length);
      message = Messages.replyTo(question, wire);
    } catch (IOException e) {
      failed(e);
      return;
    }
    route.stopWaiting();
    if (message.getRcode() != Rcode.NOERROR && message.getRcode() != Rcode.NXDOMAIN) {
      moveOn(Failure.refused(refusal(message), message.getRcode()));
      return;
    }
    // Had all failed, the name might have been at fault and not they.
    route.demoteThoseLeft(firstAsked);
    route.noteReply();
    try {
      budget.take(message);
      reply = message;
      isSettled = true;
    } catch (Failure e) {
      settle(e);
    }
  }

  @Override
  public void failed(IOException cause) {
    route.stopWaiting();
    moveOn(Failure.unreachable(Printable.of(cause)));
  }

  /** Asks through the gateways' transports, and waits for them. */
  public Inquiry await() {
    for (Member gateway = nextGateway(); gateway != null; gateway = nextGateway()) {
      try {
        replied(gateway.transport.exchange(query()));
      } catch (IOException e) {
        failed(e);
      } catch (RuntimeException e) {
        Faults.escalate(e);
        settle(Failure.unprocessable(e));
      }
    }
    return this;
  }

  /** Returns the first NOERROR or NXDOMAIN reply. */
  public Message reply() throws Failure {
    if (reply == null) {
      throw failure != null ? failure : Failure.unreachable("no gateway is known");
    }
    return reply;
  }

  private void settle(Failure cause) {
    failure = cause;
    isSettled = true;
  }

  /** A gateway's own words say more than another's silence. */
  private void moveOn(Failure cause) {
    if (failure == null
        || (failure.code == ExtendedErrorCodeOption.NETWORK_ERROR && cause.code != failure.code)) {
      failure = cause;
    }
    route.leave();
  }

  private String refusal(Message message) {
    int rcode = message.getRcode();
    String detail =
        rcode == Rcode.FORMERR && message.getOPT() == null
            ? "; it does not speak EDNS"
            : Messages.errorText(message).map(text -> ", and says: " + text).orElse("");
    return String.format(
        "the gateway answered %s for %s %s%s",
        Rcode.string(rcode), question.getName(), Type.string(question.getType()), detail);
  }
}
