package org.csprop.bench.dnssec;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import org.csprop.dnssec.wire.Messages;
import org.csprop.dnssec.wire.Transport;
import org.xbill.DNS.DClass;
import org.xbill.DNS.EDNSOption;
import org.xbill.DNS.ExtendedFlags;
import org.xbill.DNS.Flags;
import org.xbill.DNS.Message;
import org.xbill.DNS.OPTRecord;
import org.xbill.DNS.Record;
import org.xbill.DNS.Resolver;
import org.xbill.DNS.Section;
import org.xbill.DNS.TSIG;
import org.xbill.DNS.Type;
import org.xbill.DNS.dnssec.ValidatingResolver;

/**
 * The baseline: dnsjava's own validator on the JDK's RSA. It is built once, runs on the calling
 * thread, and parses its replies from bytes, as ours does.
 */
final class StockValidator {
  private static final int UDP_SIZE = 1232;

  private final Head head;
  private final ValidatingResolver resolver;

  /** Gives the reply to a query, in wire format. */
  private interface Source {
    byte[] reply(Message query) throws IOException;
  }

  private StockValidator(RecordedChain chain, Source source) throws IOException {
    head = new Head(source);
    resolver = new ValidatingResolver(head);
    // This cache evicts on reaching its size, so at 1 it stays empty and every lookup is cold.
    Properties settings = new Properties();
    settings.setProperty("dnsjava.dnssec.keycache.max_size", "1");
    resolver.init(settings);
    byte[] anchor = chain.testbed.anchor().toString().getBytes(US_ASCII);
    resolver.loadTrustAnchors(new ByteArrayInputStream(anchor));
  }

  /** Asks the chain's gateway each question once, and then replays the answer. */
  static StockValidator replaying(RecordedChain chain) throws IOException {
    Map<Record, byte[]> replies = new HashMap<>();
    return new StockValidator(
        chain,
        query -> {
          byte[] wire = replies.get(query.getQuestion());
          if (wire == null) {
            wire = Messages.ask(chain.gateway, query.getQuestion(), List.of()).toWire();
            replies.put(query.getQuestion(), wire);
          }
          return wire;
        });
  }

  /** Asks every time, over the same kind of open connection as ours has. */
  static StockValidator asking(RecordedChain chain, Transport gateway) throws IOException {
    OPTRecord wantsDnssec = new OPTRecord(UDP_SIZE, 0, 0, ExtendedFlags.DO);
    return new StockValidator(
        chain,
        query -> {
          Message sent = Message.newQuery(query.getQuestion());
          sent.getHeader().setFlag(Flags.CD);
          sent.addRecord(wantsDnssec, Section.ADDITIONAL);
          return gateway.exchange(sent.toWire());
        });
  }

  /** Runs one lookup, and throws unless it did exactly the work of a cold one. */
  Message lookUp() {
    head.queries = 0;
    Message query = Message.newQuery(Record.newRecord(RecordedChain.NAME, Type.A, DClass.IN));
    Message reply = resolver.sendAsync(query, Runnable::run).toCompletableFuture().join();
    if (!reply.getHeader().getFlag(Flags.AD) || head.queries != RecordedChain.SIGNATURES) {
      throw new IllegalStateException("not a cold, secure lookup: " + reply);
    }
    return reply;
  }

  /** Without this, dnsjava starts a thread for each async step on a machine of two cores. */
  private static final class InlineFuture<T> extends CompletableFuture<T> {
    @Override
    public <U> CompletableFuture<U> newIncompleteFuture() {
      return new InlineFuture<>();
    }

    @Override
    public Executor defaultExecutor() {
      return Runnable::run;
    }
  }

  /** It has no network of its own, and so nothing to configure. */
  private static final class Head implements Resolver {
    private final Source source;
    int queries;

    Head(Source source) {
      this.source = source;
    }

    @Override
    public CompletionStage<Message> sendAsync(Message query, Executor executor) {
      queries++;
      CompletableFuture<Message> future = new InlineFuture<>();
      try {
        future.complete(new Message(source.reply(query)));
      } catch (IOException e) {
        future.completeExceptionally(e);
      }
      return future;
    }

    @Override
    public void setPort(int port) {}

    @Override
    public void setTCP(boolean flag) {}

    @Override
    public void setIgnoreTruncation(boolean flag) {}

    @Override
    public void setEDNS(int version, int payloadSize, int flags, List<EDNSOption> options) {}

    @Override
    public void setTSIGKey(TSIG key) {}

    @Override
    public void setTimeout(Duration timeout) {}
  }
}
