package org.csprop.tls.device.policy;

import java.security.AlgorithmConstraints;
import java.security.GeneralSecurityException;
import java.security.PublicKey;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import javax.net.ssl.SSLHandshakeException;
import org.csprop.tls.device.policy.Constraints.Use;
import org.jspecify.annotations.Nullable;

/**
 * What a handshake may offer and accept, under the JVM's {@code jdk.tls.disabledAlgorithms} and
 * perhaps an application's own constraints. The offers are worked out once. Immutable.
 */
public final class AlgorithmPolicy {
  public final List<KeyExchangeGroup> groups = new ArrayList<>();
  public final List<SigningScheme> handshakeSchemes = new ArrayList<>();
  public final List<SigningScheme> certificateSchemes = new ArrayList<>();

  private final List<Constraints> sources;

  // Each thing that is disabled, and the rule that disables it.
  private final Map<Suite, String> bannedSuites = new EnumMap<>(Suite.class);
  private final Map<String, String> bannedOnCertificates = new HashMap<>();

  private interface Question {
    Optional<String> put(Constraints source) throws GeneralSecurityException;
  }

  private AlgorithmPolicy(List<Constraints> sources) throws GeneralSecurityException {
    this.sources = sources;
    Optional<String> againstAllGroups = chooseGroups();
    Optional<String> againstAllSchemes = chooseSchemes();
    for (Suite suite : Suite.values()) {
      boolean needsGroup = suite.keyExchange == Suite.KeyExchange.EPHEMERAL;
      ask(source -> source.against(suite))
          .or(() -> againstAllGroups.filter(rule -> needsGroup))
          .or(() -> againstAllSchemes)
          .ifPresent(rule -> bannedSuites.put(suite, rule));
    }
  }

  public static AlgorithmPolicy ofJvm() throws GeneralSecurityException {
    return new AlgorithmPolicy(List.of(new DisabledAlgorithms()));
  }

  /** Adds an application's constraints, which can only narrow the policy. */
  public AlgorithmPolicy and(AlgorithmConstraints own) throws SSLHandshakeException {
    List<Constraints> all = new ArrayList<>(sources);
    all.add(new SocketConstraints(own));
    try {
      return new AlgorithmPolicy(all);
    } catch (GeneralSecurityException e) {
      SSLHandshakeException failure =
          new SSLHandshakeException("this Java runtime cannot apply AlgorithmConstraints: " + e);
      failure.initCause(e);
      throw failure;
    }
  }

  /** Returns those of the suites that may be offered, which may be none. */
  public List<Suite> permitted(List<Suite> suites) {
    List<Suite> permitted = new ArrayList<>(suites);
    permitted.removeIf(bannedSuites::containsKey);
    return permitted;
  }

  /** Like {@link #permitted}, but with none left it throws, and names the rules. */
  public List<Suite> require(List<Suite> suites) throws SSLHandshakeException {
    List<Suite> permitted = permitted(suites);
    if (permitted.isEmpty()) {
      boolean isRsa = suites.stream().allMatch(suite -> suite.keyExchange == Suite.KeyExchange.RSA);
      throw new SSLHandshakeException(
          (isRsa ? "RSA key exchange" : "every cipher suite on offer")
              + " is disabled by "
              + list(suites.stream().map(bannedSuites::get).collect(Collectors.toList()))
              + (isRsa ? "; do without it, or lift" : "; offer others, or lift")
              + " the rule (for the JVM's, in a file named by -Djava.security.properties)");
    }
    return permitted;
  }

  /**
   * Returns the rule that forbids a link of a path, if one does. A root's key is given as null,
   * since JSSE exempts it.
   */
  public Optional<String> against(
      X509Certificate certificate, @Nullable PublicKey issuer, Instant now)
      throws GeneralSecurityException {
    String rule = bannedOnCertificates.get(SigningScheme.algorithmOf(certificate));
    return rule != null
        ? Optional.of(rule)
        : ask(source -> source.against(certificate, issuer, now));
  }

  /** Returns the rules to blame if no group is left. */
  private Optional<String> chooseGroups() throws GeneralSecurityException {
    Instant now = Instant.now();
    List<String> rules = new ArrayList<>();
    for (KeyExchangeGroup group : KeyExchangeGroup.values()) {
      Optional<String> rule = ask(source -> source.against(group));
      rule = rule.isPresent() ? rule : ask(source -> source.againstShares(group, now));
      rule.ifPresentOrElse(rules::add, () -> groups.add(group));
    }
    return groups.isEmpty() ? Optional.of(list(rules)) : Optional.empty();
  }

  /** Returns the rules to blame if no scheme is left for the handshake, or for certificates. */
  private Optional<String> chooseSchemes() throws GeneralSecurityException {
    List<String> rules = new ArrayList<>();
    Set<String> algorithms = new HashSet<>();
    for (SigningScheme scheme : SigningScheme.values()) {
      Optional<String> onCertificates = against(scheme, Use.CERTIFICATE);
      onCertificates.ifPresentOrElse(
          rule -> bannedOnCertificates.put(scheme.algorithm, rule),
          () -> algorithms.add(scheme.algorithm));
      if (scheme.isOffered()) {
        onCertificates.ifPresentOrElse(rules::add, () -> certificateSchemes.add(scheme));
        against(scheme, Use.HANDSHAKE)
            .ifPresentOrElse(rules::add, () -> handshakeSchemes.add(scheme));
      }
    }
    // As in JSSE, a certificate's algorithm is allowed while any scheme that has it is.
    bannedOnCertificates.keySet().removeAll(algorithms);
    boolean isNoneLeft = handshakeSchemes.isEmpty() || certificateSchemes.isEmpty();
    return isNoneLeft ? Optional.of(list(rules)) : Optional.empty();
  }

  private Optional<String> against(SigningScheme scheme, Use use) throws GeneralSecurityException {
    Optional<String> rule = ask(source -> source.against(scheme, use));
    KeyExchangeGroup group = scheme.group;
    return rule.isPresent() || group == null ? rule : ask(source -> source.against(group));
  }

  private Optional<String> ask(Question question) throws GeneralSecurityException {
    for (Constraints source : sources) {
      Optional<String> rule = question.put(source);
      if (rule.isPresent()) {
        return rule;
      }
    }
    return Optional.empty();
  }

  private static String list(Collection<String> rules) {
    return rules.stream().distinct().collect(Collectors.joining(" and "));
  }
}
