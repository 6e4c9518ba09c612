package org.csprop.release;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.csprop.rsa.Hash;
import org.csprop.testkit.Driver;
import org.csprop.testkit.Native;
import org.csprop.testkit.Needs;
import org.csprop.testkit.Run;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The last release's jars and Arduino library beside this build's, on chains of RSA and ECDSA. */
class MixedVersionsIT {
  private static final String RESOLVER = "csprop-dnssec/target/csprop-resolver.jar";
  private static final String VALIDATOR = "csprop-dnssec/target/csprop-validator.jar";
  private static final String TLS = "csprop-tls/target/csprop-tls.jar";

  private final Path current = Release.PROJECT;
  private final Path released = Needs.released();
  @AutoClose private final Servers servers = new Servers();

  @TempDir Path work;

  @Test
  void dnsDevicesAndGatewaysMix() throws Exception {
    int zones = serve(current, RESOLVER, "testbed --ecdsa --anchor-out anchor.ds");
    int oldGateway = serve(released, RESOLVER, "serve --upstream 127.0.0.1:" + zones);
    int newGateway = serve(current, RESOLVER, "serve --upstream 127.0.0.1:" + zones);
    String lookup = "lookup @127.0.0.1 -a anchor.ds www.example.com --json --require-proofs -p ";
    assertThat(run(current, VALIDATOR, lookup + newGateway)).contains("\"secure\"", checks(6, 0));
    assertThat(run(current, VALIDATOR, lookup + oldGateway)).contains("\"secure\"", checks(2, 4));
    assertThat(run(released, VALIDATOR, lookup + newGateway)).contains("\"secure\"", checks(2, 4));

    byte[] anchor = BoardInputs.anchor(work.resolve("anchor.ds"));
    assertThat(lookUpOnBoard(current, newGateway, anchor)).containsExactly(6, 0, 1, 0);
    assertThat(lookUpOnBoard(current, oldGateway, anchor)).containsExactly(2, 4, 0, 1);
    assertThat(lookUpOnBoard(released, newGateway, anchor)).containsExactly(2, 4, 0, 1);
  }

  @Test
  void tlsDevicesAndGatewaysMix() throws Exception {
    String issue = "req -x509 -noenc -subj /CN=%s -keyout %1$s.key -out %1$s.pem -newkey ";
    String leaf =
        "ec -pkeyopt ec_paramgen_curve:P-256 -CA ca.pem -CAkey ca.key -addext"
            + " subjectAltName=IP:127.0.0.1,DNS:localhost";
    for (String line : List.of(issue.formatted("ca") + "rsa", issue.formatted("leaf") + leaf)) {
      Run.program(work, "openssl", (Object) line.split(" ")).ok();
    }
    int origin = serve(current, TLS, "testbed --cert leaf.pem --key leaf.key");
    String gateway = "gateway --cacert ca.pem --allow-destination 127.0.0.1";
    int oldGateway = serve(released, TLS, gateway);
    int newGateway = serve(current, TLS, gateway);
    for (String way : List.of("--tls 1.3", "--tls 1.2 --relay")) {
      String get =
          "get https://127.0.0.1:%d %s --cacert ca.pem --json --require-proofs --gateway-timeout 60"
                  .formatted(origin, way)
              + " --gateway 127.0.0.1:";
      assertThat(run(current, TLS, get + newGateway)).contains(checks(2, 0));
      assertThat(run(current, TLS, get + oldGateway)).contains(checks(1, 1));
      assertThat(run(released, TLS, get + newGateway)).contains(checks(1, 1));
    }
    assertThat(connectFromBoard(current, newGateway, origin)).containsExactly(2, 0);
    assertThat(connectFromBoard(current, oldGateway, origin)).containsExactly(1, 1);
    assertThat(connectFromBoard(released, newGateway, origin)).containsExactly(1, 0);
  }

  /** Returns the checks by proof and in full, of a cold lookup and then of a warm one. */
  private static List<Integer> lookUpOnBoard(Path version, int gateway, byte[] anchor)
      throws IOException {
    List<Integer> counts = new ArrayList<>();
    try (Driver board = board(version, gateway, anchor)) {
      for (int i = 0; i < 2; i++) {
        List<byte[]> result = board.call("lookup", "www.example.com", 1, now());
        assertThat(Driver.text(result.get(0))).isEqualTo("secure");
        counts.addAll(BoardInputs.numbers(result.subList(4, 6)));
      }
    }
    return counts;
  }

  /** Returns the checks by proof and in full. */
  private List<Integer> connectFromBoard(Path version, int gateway, int origin) throws Exception {
    List<Object> anchor = BoardInputs.root(work.resolve("ca.pem"));
    try (Driver board = board(version, gateway, new byte[0])) {
      List<byte[]> result = board.call("tls", origin, "localhost", now(), anchor);
      assertThat(Driver.text(result.get(0))).endsWith(" 200");
      return BoardInputs.numbers(result.subList(2, 4));
    }
  }

  /** The released driver's "curves" is its verifier for ECDSA. */
  private static Driver board(Path version, int gateway, byte[] anchor) throws IOException {
    Path program = Native.build(version.resolve("arduino/CSProp"), "host/network_driver");
    Driver board = new Driver(program.toString());
    byte[] entropy = Hash.SHA512.digest(anchor);
    board.call("start", gateway, 60_000, entropy, "curves require-proofs", 8192, anchor);
    return board;
  }

  private static int now() {
    return (int) Instant.now().getEpochSecond();
  }

  private static String checks(int witness, int full) {
    return "\"checks\":{\"witness\":%d,\"paper\":0,\"full\":%d}".formatted(witness, full);
  }

  private String run(Path version, String jar, String line) {
    return Run.program(work, Run.java(), command(version, jar, line)).ok().out();
  }

  private int serve(Path version, String jar, String line)
      throws IOException, InterruptedException {
    return servers.start(work, Run.java(), command(version, jar, line));
  }

  private static List<Object> command(Path version, String jar, String line) {
    return List.of("-XX:TieredStopAtLevel=1", "-jar", version.resolve(jar), line.split(" "));
  }
}
