package org.csprop.dnssec.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.FutureTask;
import org.csprop.dnssec.device.LookupResult;
import org.csprop.dnssec.device.Status;
import org.csprop.dnssec.device.TrustAnchors;
import org.csprop.dnssec.device.Validator;
import org.csprop.dnssec.fixture.Devices;
import org.csprop.dnssec.fixture.Dns;
import org.csprop.dnssec.fixture.SeparateServers;
import org.csprop.rsa.Check;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.xbill.DNS.Flags;
import org.xbill.DNS.Message;
import org.xbill.DNS.Rcode;
import org.xbill.DNS.Type;

/** A device, an iterating gateway, and NSD for the root, the TLDs and the zones. */
@Timeout(120)
class SeparateServersTest {
  @AutoClose private static SeparateServers servers;

  @BeforeAll
  static void start(@TempDir Path dir) throws Exception {
    servers = new SeparateServers(dir);
  }

  @ParameterizedTest
  @CsvSource({
    "www.a.test A, SECURE, NOERROR, A",
    "www.a.test MX, SECURE, NOERROR, ''",
    "gone.a.test A, SECURE, NXDOMAIN, ''",
    "gone A, SECURE, NXDOMAIN, ''",
    "x.wild.a.test A, SECURE, NOERROR, A",
    "big.a.test TXT, SECURE, NOERROR, TXT",
    "www.plain.test A, INSECURE, NOERROR, A",
    "www.glueless.example A, SECURE, NOERROR, A",
    "across.a.test A, SECURE, NOERROR, CNAME A",
    "x.hop.a.test A, SECURE, NOERROR, CNAME A",
    "dangling.a.test A, SECURE, NXDOMAIN, CNAME",
    "out.a.test A, INSECURE, NOERROR, CNAME A",
    "www.moved.a.test A, SECURE, NOERROR, DNAME CNAME A",
    "a.test DS, SECURE, NOERROR, DS",
    "a.test NS, SECURE, NOERROR, NS",
    ". NS, SECURE, NOERROR, NS",
    "plain.test DS, SECURE, NOERROR, ''",
    "www.beside.a.test A, SECURE, NOERROR, A",
    "beside.a.test DS, SECURE, NOERROR, DS",
    "www.above.glueless.example A, SECURE, NOERROR, A",
    "above.glueless.example DS, SECURE, NOERROR, DS"
  })
  void aColdDeviceGetsItsVerdictFromAColdGatewayInOneRoundTrip(
      String question, Status status, String rcode, String types) throws IOException {
    Gateway gateway =
        Gateway.iteratingFrom(RootHints.read(servers.hints), servers.port, List.of())
            .nanoTime(() -> 0)
            .build();
    Validator device =
        Validator.through(gateway.inMemory())
            .anchors(TrustAnchors.of(Dns.records(Files.readString(servers.anchor))))
            .requireProofs()
            .build();
    LookupResult result = Devices.lookUp(device, question);

    assertThat(result.status()).as("%s", result.reason()).isEqualTo(status);
    assertThat(Rcode.string(result.rcode())).isEqualTo(rcode);
    assertThat(
            String.join(" ", result.answers().stream().map(r -> Type.string(r.getType())).toList()))
        .isEqualTo(types);
    assertThat(result.checks(Check.FULL)).isZero();
    assertThat(result.roundTrips()).isOne();
  }

  @Test
  void eachQueryHasItsOwnPortAndIdAndAReplyWithAnotherIdIsIgnored() throws Exception {
    Set<Integer> ports = ConcurrentHashMap.newKeySet();
    Set<Integer> idSteps = ConcurrentHashMap.newKeySet();
    InetAddress loopback = InetAddress.getLoopbackAddress();
    try (DatagramSocket root = new DatagramSocket(0, loopback)) {
      Callable<Void> serving =
          () -> {
            for (int lastId = 0; ; ) {
              DatagramPacket packet = new DatagramPacket(new byte[512], 512);
              root.receive(packet);
              Message reply = new Message(Arrays.copyOf(packet.getData(), packet.getLength()));
              int id = reply.getHeader().getID();
              ports.add(packet.getPort());
              idSteps.add(id - lastId);
              lastId = id;
              reply.getHeader().setFlag(Flags.QR);
              reply.getHeader().setFlag(Flags.AA);
              for (int rcode : List.of(Rcode.NOERROR, Rcode.NXDOMAIN)) {
                reply.getHeader().setID(rcode == Rcode.NXDOMAIN ? id : id ^ 1);
                reply.getHeader().setRcode(rcode);
                packet.setData(reply.toWire());
                root.send(packet);
              }
            }
          };
      new Thread(new FutureTask<>(serving)).start();
      Gateway gateway =
          Gateway.iteratingFrom(new RootHints(List.of(loopback)), root.getLocalPort(), List.of())
              .build();
      for (int i = 0; i < 20; i++) {
        assertThat(Mocks.ask(gateway, "n" + i + " A").getRcode()).isEqualTo(Rcode.NXDOMAIN);
      }
    }
    assertThat(ports).hasSizeGreaterThan(15);
    assertThat(idSteps).hasSizeGreaterThan(15);
  }
}
