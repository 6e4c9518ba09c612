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
import org.xbill.DNS.Flags;
import org.xbill.DNS.Message;
import org.xbill.DNS.Record;
import org.xbill.DNS.Resolver;
import org.xbill.DNS.TSIG;
import org.xbill.DNS.Type;
import org.xbill.DNS.dnssec.ValidatingResolver;

/**
 * The baseline: dnsjava's own validator on the JDK's RSA. It is built once, runs on the calling
 * thread, and parses its replies from memory, as ours does.
 */
final class StockValidator {
  private final Replay replay;
  private final ValidatingResolver resolver;

  StockValidator(RecordedChain chain) throws IOException {
    replay = new Replay(chain.gateway);
    resolver = new ValidatingResolver(replay);
    // This cache evicts on reaching its size, so at 1 it stays empty and every lookup is cold.
    Properties settings = new Properties();
    settings.setProperty("dnsjava.dnssec.keycache.max_size", "1");
    resolver.init(settings);
    byte[] anchor = chain.testbed.anchor().toString().getBytes(US_ASCII);
    resolver.loadTrustAnchors(new ByteArrayInputStream(anchor));
  }

  /** Runs one lookup, and throws unless it did exactly the work of a cold one. */
  Message lookUp() {
    replay.queries = 0;
    Message query = Message.newQuery(Record.newRecord(RecordedChain.NAME, Type.A, DClass.IN));
    Message reply = resolver.sendAsync(query, Runnable::run).toCompletableFuture().join();
    if (!reply.getHeader().getFlag(Flags.AD) || replay.queries != RecordedChain.SIGNATURES) {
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

  /** Asks the gateway each question once. It has no network, and so nothing to configure. */
  private static final class Replay implements Resolver {
    private final Transport gateway;
    private final Map<Record, byte[]> replies = new HashMap<>();
    int queries;

    Replay(Transport gateway) {
      this.gateway = gateway;
    }

    @Override
    public CompletionStage<Message> sendAsync(Message query, Executor executor) {
      queries++;
      CompletableFuture<Message> future = new InlineFuture<>();
      try {
        byte[] wire = replies.get(query.getQuestion());
        if (wire == null) {
          wire = Messages.ask(gateway, query.getQuestion(), List.of()).toWire();
          replies.put(query.getQuestion(), wire);
        }
        future.complete(new Message(wire));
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
