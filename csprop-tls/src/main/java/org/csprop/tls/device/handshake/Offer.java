package org.csprop.tls.device.handshake;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.security.AlgorithmConstraints;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.SNIServerName;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.StandardConstants;
import org.csprop.tls.device.policy.AlgorithmPolicy;
import org.csprop.tls.device.policy.Suite;
import org.csprop.tls.device.trust.DialledName;
import org.csprop.tls.device.trust.HostName;
import org.jspecify.annotations.Nullable;

/** What one socket will offer: its factory's suites, narrowed by the application and the policy. */
public final class Offer {
  private final List<Suite> supported;
  private final AlgorithmPolicy jvmPolicy;
  private List<Suite> suites;
  private List<String> protocols = List.of(Suite.TLS13, Suite.TLS12);
  private List<String> applicationProtocols = List.of();
  private List<SNIServerName> serverNames = List.of();
  private @Nullable AlgorithmConstraints constraints;

  public Offer(List<Suite> supported, AlgorithmPolicy jvmPolicy) {
    this.supported = supported;
    this.jvmPolicy = jvmPolicy;
    suites = supported;
  }

  public String[] supportedProtocols() {
    return protocolsOf(supported);
  }

  public synchronized void enableSuites(String[] names) {
    List<Suite> chosen = new ArrayList<>();
    for (String name : names) {
      chosen.add(
          supported.stream()
              .filter(suite -> suite.name().equals(name))
              .findAny()
              .orElseThrow(() -> new IllegalArgumentException("unsupported suite: " + name)));
    }
    suites = chosen;
  }

  /** Older versions are dropped and not refused, since applications list them out of habit. */
  public synchronized void enableProtocols(String[] names) {
    for (String name : names) {
      if (!name.matches("SSLv3|TLSv1(\\.[123])?")) {
        throw new IllegalArgumentException("unknown protocol: " + name);
      }
    }
    protocols = List.of(names);
  }

  public synchronized void apply(SSLParameters parameters) {
    if (parameters.getAlgorithmConstraints() != null) {
      constraints = parameters.getAlgorithmConstraints();
    }
    if (parameters.getCipherSuites() != null) {
      enableSuites(parameters.getCipherSuites());
    }
    if (parameters.getProtocols() != null) {
      enableProtocols(parameters.getProtocols());
    }
    if (parameters.getServerNames() != null) {
      serverNames = parameters.getServerNames();
    }
    applicationProtocols = List.of(parameters.getApplicationProtocols());
  }

  public synchronized SSLParameters toParameters() {
    List<String> enabled = new ArrayList<>(List.of(protocolsOf(shown(supported))));
    enabled.retainAll(protocols);
    SSLParameters parameters =
        new SSLParameters(Suite.names(shown(suites)), enabled.toArray(String[]::new));
    parameters.setApplicationProtocols(applicationProtocols.toArray(String[]::new));
    parameters.setServerNames(serverNames.isEmpty() ? null : serverNames);
    parameters.setAlgorithmConstraints(constraints);
    parameters.setEndpointIdentificationAlgorithm("HTTPS");
    return parameters;
  }

  /** Returns the JVM's policy itself, unless the application has constraints to add. */
  synchronized AlgorithmPolicy policy() throws SSLHandshakeException {
    return constraints == null ? jvmPolicy : jvmPolicy.and(constraints);
  }

  synchronized List<Suite> suites(AlgorithmPolicy policy) throws SSLHandshakeException {
    List<Suite> usable = new ArrayList<>(suites);
    usable.removeIf(suite -> !protocols.contains(suite.protocol));
    if (usable.isEmpty()) {
      throw new SSLHandshakeException("no enabled cipher suite belongs to an enabled protocol");
    }
    return policy.require(usable);
  }

  synchronized List<String> applicationProtocols() {
    return applicationProtocols;
  }

  /** Returns the name to send and to check: the one that the application set, or else dialled. */
  synchronized HostName nameToCheck(DialledName dialled) throws IOException {
    for (SNIServerName name : serverNames) {
      // An application writes its own subclass for a name that SNIHostName will not take.
      if (name.getType() == StandardConstants.SNI_HOST_NAME) {
        return HostName.of(new String(name.getEncoded(), UTF_8));
      }
    }
    if (dialled.toString().isEmpty()) {
      throw new SSLHandshakeException(
          "there is no name to check; use createSSLEngine(host, port), or set the SNI name");
    }
    return HostName.of(dialled.toCheck());
  }

  /**
   * Hides what the JVM disables, unless that is everything: given an empty list, OkHttp would stop
   * before the handshake could name the rule.
   */
  private List<Suite> shown(List<Suite> chosen) {
    List<Suite> permitted = jvmPolicy.permitted(chosen);
    return permitted.isEmpty() ? chosen : permitted;
  }

  private static String[] protocolsOf(List<Suite> chosen) {
    return chosen.stream().map(suite -> suite.protocol).distinct().toArray(String[]::new);
  }
}
