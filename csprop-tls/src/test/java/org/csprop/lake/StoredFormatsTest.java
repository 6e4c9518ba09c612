package org.csprop.lake;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.security.interfaces.RSAPrivateCrtKey;
import java.time.Instant;
import java.util.Arrays;
import java.util.stream.Stream;
import org.csprop.lake.Secrets.Side;
import org.csprop.tls.device.OriginCheck;
import org.csprop.tls.device.PropagatingSocketFactory;
import org.csprop.tls.wire.Credentials;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A pool of two keys, and the handshake that spent the first. Its keys protect nothing. */
class StoredFormatsTest {
  private static final Path SAMPLE = Path.of("src/test/resources/org/csprop/lake/version-1");
  private static final Instant THEN = Instant.parse("2027-01-01T00:00:00Z");

  @Test
  void aPoolOfVersion1GivesItsUnspentKey(@TempDir Path dir) throws Exception {
    try (Stream<Path> files = Files.list(SAMPLE.resolve("pool"))) {
      for (Path file : files.toList()) {
        Files.write(dir.resolve(file.getFileName()), Files.readAllBytes(file));
      }
    }
    try (Pool pool = new Pool(Suite.STANDARD, dir, () -> THEN)) {
      assertThat(pool.stock().problems()).isEmpty();
      assertThat(pool.stock().keys()).isEqualTo(1);

      Initiator client = client();
      byte[] reply =
          Rig.payload(
              Rig.responder(pool::take).answer(Rig.payload(client.hello()), Rig.CLIENT).message);
      client.accept(reply);
      assertThat(Reply.read(new FieldReader(reply)).voucher.id).endsWith(0, 1);
    }
  }

  @Test
  void aConnectionOfVersion1IsReadAndAnsweredAlike() throws Exception {
    Initiator client = client();
    try (InputStream server = Files.newInputStream(SAMPLE.resolve("server.bin"))) {
      Secrets secrets = client.accept(Message.read(server, Message.MAX_FROM_SERVER).payload);

      assertThat(new RecordInput(server, secrets.stream(Side.SERVER))).hasContent("hello");
      assertThat(SAMPLE.resolve("client.bin"))
          .hasBinaryContent(
              new FieldWriter().fixed(client.hello()).fixed(Initiator.finished(secrets)).toBytes());
    }
  }

  private static Initiator client() throws Exception {
    SecureRandom zeros =
        new SecureRandom() {
          @Override
          public void nextBytes(byte[] bytes) {
            Arrays.fill(bytes, (byte) 0);
          }
        };
    var trust = PropagatingSocketFactory.alone().trust(SAMPLE.resolve("root.pem")).at(THEN).build();
    var key = (RSAPrivateCrtKey) Credentials.privateKey(SAMPLE.resolve("client.key"));
    return new Initiator(Suite.STANDARD, key, new OriginCheck(trust, "localhost"), zeros);
  }
}
