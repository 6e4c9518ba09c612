package org.csprop.lake;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.interfaces.RSAPrivateCrtKey;
import java.time.Duration;
import java.time.Instant;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.csprop.lake.LakeException.Reason;
import org.csprop.tls.device.OriginCheck;
import org.csprop.tls.device.PropagatingSocketFactory;
import org.csprop.tls.fixture.Loopback;
import org.csprop.tls.fixture.Pki;
import org.csprop.tls.testbed.Identity;

/** A certified LAKE key, and the parts of a handshake that are built on it. */
final class Rig {
  static final Pki PKI = Pki.of(65537);
  static final InetAddress CLIENT = Loopback.ANY_PORT.getAddress();
  static final Generator GENERATOR = generator(PKI.server());

  private Rig() {}

  static Generator generator(Identity server) {
    try {
      return Generator.of(server.chain(), server.key());
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  static Instant inDays(int days) {
    return Instant.now().plus(Duration.ofDays(days));
  }

  static Pool pool(Path dir, int count) throws IOException {
    fill(dir, count);
    return Pool.open(dir);
  }

  static void fill(Path dir, int count) throws IOException {
    GENERATOR.fill(dir, count, inDays(1), made -> {});
  }

  /** Makes each key when it is asked for. */
  static OneTimeKey.Source keys(Generator generator, Instant expiry) {
    return () -> generator.make(generator.newBatch(1, expiry).voucher(0));
  }

  static Responder responder(OneTimeKey.Source keys) {
    Puzzles none = new Puzzles(new Load(1, 0, 0), Pki.RANDOM, System::nanoTime);
    return new Responder(Suite.STANDARD, keys, none, Pki.RANDOM);
  }

  static RSAPrivateCrtKey clientKey(long exponent) {
    return (RSAPrivateCrtKey) Pki.rsa("client", exponent).getPrivate();
  }

  static PropagatingSocketFactory.Builder trust() {
    return PropagatingSocketFactory.alone().trust(PKI.roots());
  }

  static Initiator initiator(PropagatingSocketFactory trust, String host, long exponent)
      throws IOException {
    return new Initiator(
        Suite.STANDARD, clientKey(exponent), new OriginCheck(trust, host), Pki.RANDOM);
  }

  static LakeClient.Builder client(PropagatingSocketFactory.Builder trust) throws Exception {
    return LakeClient.trusting(trust.build()).key(clientKey(3));
  }

  static byte[] payload(byte[] message) throws IOException {
    return Message.read(new ByteArrayInputStream(message), Message.MAX_FROM_SERVER).payload;
  }

  static byte[] flipped(byte[] bytes, int at) {
    byte[] changed = bytes.clone();
    changed[at] ^= (byte) (1 << at % 8);
    return changed;
  }

  /** Sends some text, ends the output, and returns all that comes back. */
  static String talk(Connection connection, String text) throws IOException {
    try (connection) {
      connection.output().write(text.getBytes(UTF_8));
      connection.output().close();
      return new String(connection.input().readAllBytes(), UTF_8);
    }
  }

  static void assertFails(ThrowingCallable step, Reason reason, String words) {
    assertThatThrownBy(step)
        .isInstanceOfSatisfying(LakeException.class, e -> assertThat(e.reason()).isEqualTo(reason))
        .hasMessageContaining(words);
  }
}
