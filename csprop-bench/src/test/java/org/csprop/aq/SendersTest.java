package org.csprop.aq;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.reflect.Method;
import org.junit.jupiter.api.Test;

/** The benchmarks do the work that they are named for. */
class SendersTest {
  @Test
  void everyRowOpensOrAgreesAndEveryFirstContactChecksItsCredential() throws Exception {
    Senders bench = new AqBench();
    bench.provision();
    for (Method row : AqRows.rows()) {
      String name = row.getName();
      boolean selfCertified = name.matches("(?i).*aq.*");
      NodeKey receiver = selfCertified ? bench.receiver : bench.certifiedReceiver;
      Peer sender = (selfCertified ? bench.known : bench.knownByCertificate).own.identity();
      KeyExchange scheme =
          name.startsWith("echmqv") ? KeyExchange.ECHMQV : KeyExchange.EPHEMERAL_AQ;
      var initiator = scheme.initiate(receiver.pairWith(sender), bench.random);
      bench.aqHello = initiator.hello();
      bench.mqvHello = initiator.hello();
      byte[] sent = (byte[]) row.invoke(bench);
      if (name.startsWith("ecies")) {
        assertThat(Ecies.open(receiver, Senders.CONTEXT, sent)).isEqualTo(Senders.MESSAGE);
      } else if (name.startsWith("signcryption")) {
        assertThat(Signcryption.open(receiver.pairWith(sender), sent)).isEqualTo(Senders.MESSAGE);
      } else {
        assertThat(initiator.finish(sent).key()).hasSize(32);
      }
    }
    bench.certificate[bench.certificate.length - 1] ^= 1;
    bench.identity[bench.identity.length - 1] ^= 1;
    for (Method row : AqRows.rows()) {
      if (!row.getName().matches("(ecies|signcryption)Aq(Dbpv|Comb)")) {
        assertThatThrownBy(() -> row.invoke(bench), row.getName())
            .hasCauseInstanceOf(AqException.class);
      }
    }
  }
}
