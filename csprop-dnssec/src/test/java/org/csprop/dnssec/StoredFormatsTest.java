package org.csprop.dnssec;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.csprop.dnssec.device.LookupResult;
import org.csprop.dnssec.device.Status;
import org.csprop.dnssec.device.TrustAnchors;
import org.csprop.dnssec.device.Validator;
import org.csprop.dnssec.fixture.Dns;
import org.csprop.dnssec.gateway.Gateway;
import org.csprop.dnssec.wire.Responder;
import org.csprop.dnssec.wire.Transport;
import org.csprop.rsa.Check;
import org.junit.jupiter.api.Test;
import org.xbill.DNS.Message;
import org.xbill.DNS.Rcode;
import org.xbill.DNS.Record;
import org.xbill.DNS.Section;
import org.xbill.DNS.Type;

/** One lookup with CHAIN and version 1 of the proof option, as it was sent. Never edit it. */
class StoredFormatsTest {
  private static final Path SAMPLE = Path.of("src/test/resources/org/csprop/dnssec/version-1");
  private static final Instant THEN = Instant.parse("2027-01-01T00:00:00Z");
  private static final int ID_LENGTH = 2;

  private final byte[] query = Files.readAllBytes(SAMPLE.resolve("query.bin"));
  private final byte[] reply = Files.readAllBytes(SAMPLE.resolve("reply.bin"));

  StoredFormatsTest() throws IOException {}

  @Test
  void aDeviceAsksAlikeAndAcceptsTheReply() throws IOException {
    List<byte[]> asked = new ArrayList<>();
    Transport recording =
        wire -> {
          asked.add(withoutId(wire));
          return reply;
        };
    TrustAnchors anchors = TrustAnchors.read(SAMPLE.resolve("anchor.ds"));
    try (Validator validator =
        Validator.through(recording).anchors(anchors).requireProofs().at(THEN).build()) {
      LookupResult result = validator.lookup("www.example.com", Type.A);

      assertThat(result.status()).as(result.reason().toString()).isEqualTo(Status.SECURE);
      assertThat(result.answers()).containsExactly(Dns.record("www.example.com. A 192.0.2.1"));
      assertThat(result.checks(Check.WITNESS)).isEqualTo(6);
      assertThat(asked).containsExactly(withoutId(query));
    }
  }

  @Test
  void aGatewayAnswersTheQueryAlike() throws IOException {
    List<Record> records = Dns.all(new Message(reply)).toList();
    Responder upstream =
        asked -> {
          Message answer = asked.newReply(Rcode.NOERROR, List.of());
          records.stream()
              .filter(asked.message().getQuestion()::sameRRset)
              .forEach(record -> answer.addRecord(record, Section.ANSWER));
          return asked.render(answer);
        };
    Gateway gateway = Gateway.forwardingTo(List.of(upstream.inMemory())).build();

    assertThat(gateway.inMemory().exchange(query)).isEqualTo(reply);
  }

  private static byte[] withoutId(byte[] message) {
    return Arrays.copyOfRange(message, ID_LENGTH, message.length);
  }
}
