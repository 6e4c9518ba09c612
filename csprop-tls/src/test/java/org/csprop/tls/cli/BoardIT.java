package org.csprop.tls.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.cert.X509Certificate;
import java.security.interfaces.ECPrivateKey;
import java.security.interfaces.RSAPrivateKey;
import java.security.interfaces.RSAPublicKey;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import org.csprop.rsa.Hash;
import org.csprop.testkit.Daemon;
import org.csprop.testkit.Driver;
import org.csprop.testkit.Listener;
import org.csprop.testkit.Native;
import org.csprop.testkit.Run;
import org.csprop.tls.fixture.Loopback;
import org.csprop.tls.fixture.Pki;
import org.csprop.tls.fixture.RealServer;
import org.csprop.tls.fixture.RsaOnlyGateway;
import org.csprop.tls.fixture.ScriptedOrigin;
import org.csprop.tls.fixture.Tap;
import org.csprop.tls.testbed.Identity;
import org.csprop.tls.wire.Refusal;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The Arduino library's BearSSL profile, built for the host, through the gateway jar. */
@Timeout(300)
class BoardIT {
  private static final Pki PKI = Pki.of(65541);
  private static final String SERVED = "HTTP/1.0 200";
  private static final int BAD_STATE = 2;
  private static final int BAD_SIGNATURE = 27;
  private static final int X509_BAD_SIGNATURE = 52;
  private static final int X509_TIME_UNKNOWN = 53;
  private static final int X509_EXPIRED = 54;
  private static final int X509_BAD_SERVER_NAME = 56;
  private static final int X509_NOT_TRUSTED = 62;

  @TempDir static Path dir;
  @AutoClose private static Daemon jar;
  @AutoClose private static Driver driver;
  private static int honest;

  private int gateway = honest;
  private int timeoutMillis = 60_000;
  private byte[] entropy = Hash.SHA512.digest(new byte[0]);
  private String options = "";
  private String host = "localhost";

  /** A little ahead, since OpenSSL dates a certificate from the second that it makes it. */
  private Instant now = Instant.now().plus(Duration.ofMinutes(10));

  private List<Object> client = List.of();
  private boolean keepsDevice;

  /** The last handshake's key exchange, by its number in TLS. */
  private int curve;

  private record Outcome(
      String reply, int error, int byWitness, int inFull, boolean propagated, int roundTrips) {}

  @BeforeAll
  static void start() throws Exception {
    driver = new Driver(Native.build("host/network_driver").toString());
    honest = Daemon.freePort();
    List<Object> serve =
        List.of("-jar", Path.of("target/csprop-tls.jar").toAbsolutePath(), "gateway");
    jar =
        new Daemon(
            dir,
            log -> log.contains("listening"),
            Run.java(),
            serve,
            "--listen=127.0.0.1:" + honest);
  }

  @ParameterizedTest
  @ValueSource(ints = {65537, 65541, 65463})
  void bothKeyExchangesCompleteAgainstOpenssl(int exponent) throws Exception {
    Pki pki = Pki.of(exponent);
    try (RealServer server = RealServer.openssl(pki.saveIn(dir))) {
      options = "require-proofs";
      assertThat(connect(pki, server.port())).isEqualTo(new Outcome(SERVED, 0, 3, 0, false, 3));
      options += " rsa-key-exchange";
      boolean helps = exponent != 65537;
      assertThat(connect(pki, server.port()))
          .isEqualTo(new Outcome(SERVED, 0, 2, 0, helps, helps ? 3 : 2));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "rsa-key-exchange"})
  void aWrongRootNameOrTimeIsRefused(String kind) throws Exception {
    options = kind;
    try (RealServer server = RealServer.openssl(PKI.saveIn(dir))) {
      assertThat(connect(Pki.of(65463), server.port()).error).isEqualTo(X509_NOT_TRUSTED);
      for (String wrong : List.of("bank.example", "")) {
        host = wrong;
        assertThat(connect(PKI, server.port()).error).isEqualTo(X509_BAD_SERVER_NAME);
      }
      host = "localhost";
      now = now.plus(Duration.ofDays(99));
      assertThat(connect(PKI, server.port()).error).isEqualTo(X509_EXPIRED);
      now = Instant.parse("2020-01-01T00:00:00Z");
      assertThat(connect(PKI, server.port()).error).isEqualTo(X509_TIME_UNKNOWN);
    }
  }

  @Test
  void forgeriesFailEvenBesideGenuineProofs() throws Exception {
    KeyPair thief = Pki.rsa("thief", 65541);
    Identity forged =
        Pki.ISSUER.server(
            Pki.NAMES, thief, new Identity(thief.getPrivate(), PKI.intermediate().chain()));
    try (ScriptedOrigin real = signing(PKI.server());
        ScriptedOrigin stolenChain =
            signing(new Identity(thief.getPrivate(), PKI.server().chain()));
        ScriptedOrigin forgedChain = signing(forged);
        Tap tap = new Tap(Loopback.at(honest), proof -> proof)) {
      gateway = tap.address().getPort();
      assertThat(connect(PKI, real.port()).reply).isEqualTo(SERVED);
      List<byte[]> genuine = List.copyOf(tap.proofs());
      AtomicInteger next = new AtomicInteger();
      for (UnaryOperator<byte[]> lie :
          List.<UnaryOperator<byte[]>>of(
              proof -> proof, proof -> genuine.get(next.getAndIncrement() % 3))) {
        tap.lie(lie);
        assertThat(connect(PKI, stolenChain.port()).error).isEqualTo(BAD_SIGNATURE);
        assertThat(connect(PKI, forgedChain.port()).error).isEqualTo(X509_BAD_SIGNATURE);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 7, 100, 300, 500, 1000})
  void aBadProofOrCompletionFallsBack(int index) throws Exception {
    options = "rsa-key-exchange";
    try (RealServer server = RealServer.openssl(PKI.saveIn(dir));
        Tap tap = new Tap(Loopback.at(honest), proof -> flip(proof, index))) {
      gateway = tap.address().getPort();
      assertThat(connect(PKI, server.port())).isEqualTo(new Outcome(SERVED, 0, 0, 2, false, 1));
      options += " require-proofs";
      assertThat(connect(PKI, server.port()).error).isEqualTo(X509_BAD_SIGNATURE);
      tap.lie(proof -> proof.length > 2000 ? flip(proof, index) : proof);
      assertThat(connect(PKI, server.port())).isEqualTo(new Outcome(SERVED, 0, 2, 0, false, 3));
    }
  }

  @Test
  void aTrueCompletionOfAnotherPremasterIsRefused() throws Exception {
    options = "rsa-key-exchange";
    try (RealServer server = RealServer.openssl(PKI.saveIn(dir));
        Tap tap = new Tap(Loopback.at(honest), proof -> proof)) {
      gateway = tap.address().getPort();
      assertThat(connect(PKI, server.port()).propagated).isTrue();
      tap.lie(proof -> proof.length > 2000 ? tap.proofs().get(2) : proof);
      entropy = Hash.SHA512.digest(entropy);
      assertThat(connect(PKI, server.port())).isEqualTo(new Outcome(SERVED, 0, 2, 0, false, 3));
    }
  }

  @Test
  void theSameEntropyPadsThePremasterDifferentlyForAnotherKey() throws Exception {
    options = "rsa-key-exchange";
    Pki other = Pki.of(Pki.rsa("root", 65541), Pki.rsa("middle", 65541), Pki.rsa("thief", 65541));
    BigInteger difference = premasterBlock(PKI).xor(premasterBlock(other));
    assertThat(difference.getLowestSetBit()).as("only in the padding").isGreaterThan(8 * 48);
  }

  /** Decrypts the result in the gateway's completion, which follows its header and its base. */
  private BigInteger premasterBlock(Pki pki) throws Exception {
    try (RealServer server = RealServer.openssl(pki.saveIn(dir));
        Tap tap = new Tap(Loopback.at(honest), proof -> proof)) {
      gateway = tap.address().getPort();
      assertThat(connect(pki, server.port())).isEqualTo(new Outcome(SERVED, 0, 2, 0, true, 3));
      RSAPrivateKey key = (RSAPrivateKey) pki.server().key();
      return new BigInteger(1, tap.proofs().get(2), 8 + 256, 256)
          .modPow(key.getPrivateExponent(), key.getModulus());
    }
  }

  @Test
  void aGatewayThatIsDownOrSilentIsAskedOnce() throws Exception {
    timeoutMillis = 200;
    try (RealServer server = RealServer.openssl(PKI.saveIn(dir));
        Listener silent = new Listener(socket -> socket.getInputStream().readAllBytes())) {
      for (int port : new int[] {Daemon.freePort(), silent.port()}) {
        gateway = port;
        assertThat(connect(PKI, server.port())).isEqualTo(new Outcome(SERVED, 0, 0, 3, false, 1));
      }
    }
  }

  @Test
  void withAClientCertificateThePremasterStaysLocal() throws Exception {
    Identity own = Pki.ISSUER.client(List.of("sensor"), Pki.ec("secp256r1"), PKI.root());
    client = List.of(own.certificate().getEncoded(), ((ECPrivateKey) own.key()).getS());
    options = "rsa-key-exchange";
    try (RealServer server =
        RealServer.openssl(
            PKI.saveIn(dir), "-Verify", 1, "-verify_return_error", "-CAfile", "root.pem")) {
      assertThat(connect(PKI, server.port())).isEqualTo(new Outcome(SERVED, 0, 2, 0, false, 2));
    }
  }

  @Test
  void theCallersEntropyDecidesTheHandshakesRandomness() throws Exception {
    List<String> hellos = new CopyOnWriteArrayList<>();
    try (Listener origin =
        new Listener(
            socket ->
                hellos.add(HexFormat.of().formatHex(socket.getInputStream().readNBytes(43))))) {
      connect(PKI, origin.port());
      connect(PKI, origin.port());
      entropy = Hash.SHA512.digest(entropy);
      connect(PKI, origin.port());
    }
    assertThat(hellos.get(0)).isEqualTo(hellos.get(1)).isNotEqualTo(hellos.get(2));
  }

  @Test
  void anEcdsaOriginUnderRsaCasIsServedAndItsNameChecked() throws Exception {
    Pki mixed = Pki.of(Pki.rsa("root", 65541), Pki.rsa("middle", 65541), Pki.ec("secp256r1"));
    try (RealServer server = RealServer.openssl(mixed.saveIn(dir))) {
      assertThat(connect(mixed, server.port())).isEqualTo(new Outcome(SERVED, 0, 3, 0, false, 3));
      host = "";
      assertThat(connect(mixed, server.port()).error).isEqualTo(X509_BAD_SERVER_NAME);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"openssl", "nginx"})
  void anEcdsaChainIsProvenAndTheKeyExchangeIsX25519(String name) throws Exception {
    options = "require-proofs";
    try (RealServer server = RealServer.named(name, Pki.mixed().saveIn(dir))) {
      Outcome outcome = connect(Pki.mixed(), server.port());
      assertThat(outcome.reply).endsWith(" 200");
      assertThat(outcome).isEqualTo(new Outcome(outcome.reply, 0, 3, 0, false, 3));
      assertThat(curve).isEqualTo(29);
      gateway = Daemon.freePort();
      options = "";
      assertThat(connect(Pki.mixed(), server.port()))
          .isEqualTo(new Outcome(outcome.reply, 0, 0, 3, false, 1));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "secp256r1, -sigalgs ECDSA+SHA384 -groups P-256, 23, 3",
    "secp384r1, -sigalgs ECDSA+SHA256 -groups P-384, 24, 3",
    "secp521r1, -www, 29, 2"
  })
  void otherCurvesAndHashesStillWork(String key, String limits, int exchange, int proven)
      throws Exception {
    Pki pki = Pki.of(Pki.rsa("root", 65541), Pki.rsa("middle", 65541), Pki.ec(key));
    options = "p521";
    try (RealServer server = RealServer.openssl(pki.saveIn(dir), (Object) limits.split(" "))) {
      assertThat(connect(pki, server.port()))
          .isEqualTo(new Outcome(SERVED, 0, proven, 0, false, proven));
      assertThat(curve).isEqualTo(exchange);
    }
  }

  /** Working past its end would spoil the output buffer, and then the stack. */
  @Test
  void withNoIdleInputBufferTheStackServes() throws Exception {
    options = "small-buffer";
    try (RealServer server = RealServer.openssl(Pki.mixed().saveIn(dir))) {
      assertThat(connect(Pki.mixed(), server.port()).byWitness).isEqualTo(3);
      gateway = Daemon.freePort();
      assertThat(connect(Pki.mixed(), server.port()))
          .isEqualTo(new Outcome(SERVED, 0, 0, 3, false, 1));
    }
  }

  @Test
  void p521IsRefusedUnlessItIsAllowed() throws Exception {
    Pki underIt = Pki.of(Pki.rsa("root", 65541), Pki.ec("secp521r1"), Pki.ec("secp256r1"));
    try (ScriptedOrigin origin = new ScriptedOrigin(underIt.server())) {
      assertThat(connect(underIt, origin.port()).error).isEqualTo(X509_BAD_SIGNATURE);
      options = "p521";
      assertThat(connect(underIt, origin.port()).reply).isEqualTo(SERVED);
    }
    try (RealServer server = RealServer.openssl(PKI.saveIn(dir), "-groups", "P-521")) {
      assertThat(connect(PKI, server.port()).reply).isEqualTo(SERVED);
      options = "";
      assertThat(connect(PKI, server.port()).reply).isEmpty();
    }
  }

  /** BearSSL hashes even the handshake messages that it refuses, for as long as it is open. */
  @Test
  void aConnectionOutlivesItsProfile() throws Exception {
    options = "brief-profile";
    try (RealServer server = RealServer.openssl(PKI.saveIn(dir))) {
      assertThat(connect(PKI, server.port()).reply).isEqualTo(SERVED);
    }
  }

  @Test
  void forgeriesOnCurvesFailWithAnyProofOrNone() throws Exception {
    Pki pki = Pki.mixed();
    KeyPair thief = Pki.ec("secp256r1");
    Identity falseIssuer =
        new Identity(Pki.ec("secp384r1").getPrivate(), pki.intermediate().chain());
    try (ScriptedOrigin real = new ScriptedOrigin(pki.server());
        ScriptedOrigin stolenChain =
            new ScriptedOrigin(new Identity(thief.getPrivate(), pki.server().chain()));
        ScriptedOrigin forgedChain =
            new ScriptedOrigin(Pki.ISSUER.server(Pki.NAMES, thief, falseIssuer));
        Tap tap = new Tap(Loopback.at(honest), proof -> proof)) {
      gateway = tap.address().getPort();
      assertThat(connect(pki, real.port()).byWitness).isEqualTo(3);
      for (byte[] proof : List.of(new byte[0], tap.proofs().get(0), tap.proofs().get(2))) {
        tap.lieWhereThereIsNoProof(proof);
        assertThat(connect(pki, stolenChain.port()).error).isEqualTo(BAD_SIGNATURE);
        assertThat(connect(pki, forgedChain.port()).error).isEqualTo(X509_BAD_SIGNATURE);
      }
    }
  }

  @Test
  void withNoGatewayRsaForgeriesStillFail() throws Exception {
    gateway = Daemon.freePort();
    KeyPair thief = Pki.rsa("thief", 65541);
    try (ScriptedOrigin stolenChain =
        signing(new Identity(thief.getPrivate(), PKI.server().chain()))) {
      assertThat(connect(PKI, stolenChain.port()).error).isEqualTo(BAD_SIGNATURE);
    }
  }

  @Test
  void aFalseEcdsaProofEndsTheGatewaysPartAndAnEmptyOneDoesNot() throws Exception {
    Pki pki = Pki.mixed();
    try (RealServer server = RealServer.openssl(pki.saveIn(dir));
        Tap tap = new Tap(Loopback.at(honest), proof -> flip(proof, proof.length - 1))) {
      gateway = tap.address().getPort();
      assertThat(connect(pki, server.port())).isEqualTo(new Outcome(SERVED, 0, 0, 3, false, 1));
      options = "require-proofs";
      tap.lie(proof -> proof[0] == 4 ? new byte[0] : proof);
      assertThat(connect(pki, server.port())).isEqualTo(new Outcome(SERVED, 0, 1, 2, false, 3));
    }
  }

  @ParameterizedTest
  @CsvSource({"MALFORMED, 1", "BUSY, 2"})
  void aGatewayThatRefusesEcdsaStillProvesRsa(Refusal.Reason reason, int nextRoundTrips)
      throws Exception {
    Pki pki = Pki.mixed();
    options = "require-proofs";
    try (RealServer server = RealServer.openssl(pki.saveIn(dir));
        RsaOnlyGateway old = new RsaOnlyGateway(Loopback.at(honest), reason)) {
      gateway = old.address().getPort();
      assertThat(connect(pki, server.port())).isEqualTo(new Outcome(SERVED, 0, 1, 2, false, 2));
      keepsDevice = true;
      now = now.plus(Duration.ofMinutes(59));
      assertThat(connect(pki, server.port()).roundTrips).isEqualTo(nextRoundTrips);
      now = now.plus(Duration.ofMinutes(2));
      assertThat(connect(pki, server.port()).roundTrips).isEqualTo(2);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "-sha256, -tls1_2, true",
    "-sha512, -tls1_2, true",
    "-sha1, -tls1_2, false",
    "-sha256, -tls1_1, false"
  })
  void sha1AndOldVersionsAreRefused(String hash, String version, boolean isServed)
      throws Exception {
    String issue =
        "req -x509 -CA root.pem -CAkey root.key -key server.key -out server.pem -subj"
            + " /CN=localhost";
    Run.program(PKI.saveIn(dir), "openssl", issue.split(" "), hash).ok();
    try (RealServer server = RealServer.openssl(dir, version, "-cipher", "ALL:@SECLEVEL=0")) {
      assertThat(connect(PKI, server.port()).reply).isEqualTo(isServed ? SERVED : "");
    }
  }

  @Test
  void withoutEntropyNothingIsSent() throws Exception {
    entropy = new byte[0];
    CompletableFuture<byte[]> heard = new CompletableFuture<>();
    try (Listener origin =
        new Listener(socket -> heard.complete(socket.getInputStream().readNBytes(1)))) {
      assertThat(connect(PKI, origin.port()).error).isEqualTo(BAD_STATE);
      assertThat(heard.get()).isEmpty();
    }
  }

  private Outcome connect(Pki trusted, int port) {
    X509Certificate root = trusted.root().certificate();
    RSAPublicKey key = (RSAPublicKey) root.getPublicKey();
    List<Object> anchor =
        List.of(
            root.getSubjectX500Principal().getEncoded(), key.getModulus(), key.getPublicExponent());
    if (!keepsDevice) {
      driver.call("start", gateway, timeoutMillis, entropy, options, 0);
    }
    List<byte[]> fields =
        driver.call("tls", port, host, (int) now.getEpochSecond(), anchor, client);
    int[] numbers =
        fields.stream().skip(1).mapToInt(field -> ByteBuffer.wrap(field).getInt()).toArray();
    curve = numbers[5];
    return new Outcome(
        Driver.text(fields.get(0)),
        numbers[0],
        numbers[1],
        numbers[2],
        numbers[3] == 1,
        numbers[4]);
  }

  /** BearSSL has no PSS. */
  private static ScriptedOrigin signing(Identity identity) throws IOException {
    return new ScriptedOrigin(identity).signingWith(0x0401);
  }

  private static byte[] flip(byte[] proof, int index) {
    proof[index] ^= 2;
    return proof;
  }
}
