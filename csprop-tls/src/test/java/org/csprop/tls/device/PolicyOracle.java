package org.csprop.tls.device;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Socket;
import java.nio.file.Path;
import java.security.AlgorithmConstraints;
import java.security.KeyStore;
import java.security.Security;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;
import org.bouncycastle.tls.ClientHello;
import org.bouncycastle.tls.ProtocolVersion;
import org.bouncycastle.tls.TlsExtensionsUtils;
import org.csprop.tls.device.policy.KeyExchangeGroup;
import org.csprop.tls.device.policy.SigningScheme;
import org.csprop.tls.device.policy.Suite;
import org.csprop.tls.pki.Credentials;

/**
 * Prints what JSSE and our client do under each policy, in a JVM of its own. JSSE reads the
 * property once, so for a list of policies its own parser is reached by reflection, and what that
 * makes is set on the socket.
 */
final class PolicyOracle {
  /** Stands for the policy that the JVM was started with. */
  static final String OWN = "own";

  private static final String PROPERTY = "jdk.tls.disabledAlgorithms";
  private static final int HEADERS = 9;

  private final List<X509Certificate> roots = Credentials.certificates(Path.of("roots.pem"));
  private final TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
  private final List<Integer> ports = new ArrayList<>();

  private PolicyOracle() throws Exception {
    KeyStore store = KeyStore.getInstance("PKCS12");
    store.load(null, null);
    for (X509Certificate root : roots) {
      store.setCertificateEntry(root.getSerialNumber().toString(), root);
    }
    trust.init(store);
    SSLContext.getDefault().createSSLEngine();
  }

  /** Takes policies, and among them the ports to try the later ones on. With none, hellos count. */
  public static void main(String[] args) throws Exception {
    PolicyOracle oracle = new PolicyOracle();
    for (String arg : args) {
      if (arg.matches("[0-9]+")) {
        oracle.ports.add(Integer.parseInt(arg));
      } else {
        oracle.compare(arg);
      }
    }
  }

  private void compare(String rules) throws Exception {
    AlgorithmConstraints parsed = null;
    if (!rules.equals(OWN)) {
      Security.setProperty(PROPERTY, rules);
      parsed = parseByJsse();
    }
    for (Suite.KeyExchange kind : Suite.KeyExchange.values()) {
      if (ports.isEmpty() || kind == Suite.KeyExchange.EPHEMERAL) {
        SSLContext jsse = SSLContext.getInstance("TLS");
        jsse.init(null, trust.getTrustManagers(), null);
        List<String> line = new ArrayList<>(List.of(rules));
        line.add(observe(jsse.getSocketFactory(), kind, parsed));
        line.add(observe(ours(kind), kind, null));
        if (parsed != null) {
          Security.setProperty(PROPERTY, "");
          SSLSocketFactory lax = ours(kind);
          Security.setProperty(PROPERTY, rules);
          line.add(observe(lax, kind, parsed));
        }
        System.out.println(String.join("|", line));
      }
    }
  }

  private SSLSocketFactory ours(Suite.KeyExchange kind) throws Exception {
    var builder = PropagatingSocketFactory.alone().trust(roots);
    return (kind == Suite.KeyExchange.RSA ? builder.rsaKeyExchange() : builder).build();
  }

  private static AlgorithmConstraints parseByJsse() throws ReflectiveOperationException {
    var decomposer =
        Class.forName("sun.security.ssl.SSLAlgorithmDecomposer").getDeclaredConstructor();
    decomposer.setAccessible(true);
    return (AlgorithmConstraints)
        Class.forName("sun.security.util.DisabledAlgorithmConstraints")
            .getConstructor(String.class, Class.forName("sun.security.util.AlgorithmDecomposer"))
            .newInstance(PROPERTY, decomposer.newInstance());
  }

  private String observe(SSLSocketFactory client, Suite.KeyExchange kind, AlgorithmConstraints own)
      throws IOException {
    SSLParameters parameters = new SSLParameters();
    parameters.setCipherSuites(Suite.names(Suite.offered(List.of(Suite.TLS13, Suite.TLS12), kind)));
    parameters.setProtocols(new String[] {Suite.TLS13, Suite.TLS12});
    parameters.setAlgorithmConstraints(own);
    if (ports.isEmpty()) {
      Recorder recorder = new Recorder();
      shakes(client, recorder, parameters);
      return offered(recorder.sent.toByteArray(), kind);
    }
    StringBuilder outcomes = new StringBuilder();
    for (int port : ports) {
      Socket plain = new Socket("127.0.0.1", port);
      plain.setTcpNoDelay(true);
      outcomes.append(shakes(client, plain, parameters) ? '+' : '-');
    }
    return outcomes.toString();
  }

  private static boolean shakes(SSLSocketFactory client, Socket plain, SSLParameters parameters) {
    try (SSLSocket socket =
        (SSLSocket) client.createSocket(plain, "localhost", plain.getPort(), true)) {
      socket.setSSLParameters(parameters);
      socket.startHandshake();
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  /** Describes a hello, as far as both clients have the same algorithms. */
  private static String offered(byte[] sent, Suite.KeyExchange kind) throws IOException {
    if (sent.length < HEADERS) {
      return "nothing";
    }
    int length = ((sent[3] & 0xff) << 8 | (sent[4] & 0xff)) + 5 - HEADERS;
    ClientHello hello = ClientHello.parse(new ByteArrayInputStream(sent, HEADERS, length), null);
    var extensions = hello.getExtensions();
    ProtocolVersion[] listed = TlsExtensionsUtils.getSupportedVersionsExtensionClient(extensions);
    boolean has12 = listed == null || ProtocolVersion.contains(listed, ProtocolVersion.TLSv12);
    boolean has13 = ProtocolVersion.contains(listed, ProtocolVersion.TLSv13);
    List<Suite> suites = new ArrayList<>(List.of(Suite.values()));
    suites.removeIf(suite -> !holds(hello.getCipherSuites(), suite.code));
    suites.removeIf(suite -> suite.protocol.equals(Suite.TLS13) ? !has13 : !has12);

    List<KeyExchangeGroup> groups = new ArrayList<>(List.of(KeyExchangeGroup.values()));
    int[] codes = TlsExtensionsUtils.getSupportedGroupsExtension(extensions);
    groups.removeIf(group -> kind == Suite.KeyExchange.RSA || !holds(codes, group.code));

    List<?> onHandshake = TlsExtensionsUtils.getSignatureAlgorithmsExtension(extensions);
    List<?> onCertificates = TlsExtensionsUtils.getSignatureAlgorithmsCertExtension(extensions);
    List<SigningScheme> schemes = schemes(onHandshake);
    schemes.removeIf(scheme -> !has12 && scheme.name().startsWith("RSA_PKCS1"));
    boolean lacksGroup = groups.isEmpty() && kind == Suite.KeyExchange.EPHEMERAL;
    return suites.isEmpty() || lacksGroup || schemes.isEmpty()
        ? "nothing"
        : List.of(
                suites,
                groups,
                schemes,
                schemes(onCertificates != null ? onCertificates : onHandshake))
            .toString();
  }

  private static List<SigningScheme> schemes(List<?> listed) {
    return Arrays.stream(SigningScheme.values())
        .filter(scheme -> scheme.isOffered() && listed.contains(scheme.forEngine))
        .filter(
            scheme ->
                scheme != SigningScheme.ED25519
                    || Security.getProviders("Signature.Ed25519") != null)
        .collect(Collectors.toCollection(ArrayList::new));
  }

  private static boolean holds(int[] codes, int code) {
    return codes != null && Arrays.stream(codes).anyMatch(each -> each == code);
  }

  /** Keeps what is sent, and answers nothing. */
  private static final class Recorder extends Socket {
    final ByteArrayOutputStream sent = new ByteArrayOutputStream();

    @Override
    public boolean isConnected() {
      return true;
    }

    @Override
    public InputStream getInputStream() {
      return InputStream.nullInputStream();
    }

    @Override
    public OutputStream getOutputStream() {
      return sent;
    }
  }
}
