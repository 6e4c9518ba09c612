package org.csprop.tls.device.policy;

import java.security.AlgorithmParameters;
import java.security.GeneralSecurityException;
import java.security.PublicKey;
import java.security.Security;
import java.security.cert.X509Certificate;
import java.security.interfaces.DSAKey;
import java.security.interfaces.DSAParams;
import java.security.interfaces.ECKey;
import java.security.interfaces.RSAKey;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The JVM's {@code jdk.tls.disabledAlgorithms}, read as JSSE reads it. The JDK has no public way to
 * ask about it. Immutable.
 *
 * <p>What is disabled is never offered, even if the application enables it. A rule may name:
 *
 * <ul>
 *   <li>a protocol, or suites by name, pattern or part, as {@code TLSv1.2}, {@code TLS_RSA_*} and
 *       {@code AES_128_GCM} do;
 *   <li>groups, with their ECDSA schemes and the certificates that use them, as {@code secp256r1}
 *       and {@code include jdk.disabled.namedCurves} do;
 *   <li>a scheme, in the handshake and on certificates, as {@code rsa_pkcs1_sha256} and {@code
 *       SHA256withRSA} do. {@code usage HandshakeSignature} or {@code usage CertificateSignature}
 *       picks one of the two. A certificate signed by PSS is refused only when every PSS scheme is
 *       disabled;
 *   <li>keys in the origin's chain, and groups, as {@code EC keySize < 384} does. With {@code
 *       denyAfter}, the certificates are refused from that day.
 * </ul>
 *
 * <p>The key of a trusted root is exempt, and a rule with {@code jdkCA} or {@code usage TLSServer}
 * refuses no certificate. Such rules belong in {@code jdk.certpath.disabledAlgorithms}. A rule that
 * cannot be read stops a factory from being built.
 */
final class DisabledAlgorithms implements Constraints {
  static final String PROPERTY = "jdk.tls.disabledAlgorithms";

  private static final String CURVES = "jdk.disabled.namedCurves";
  private static final int ED25519_ENCODED_BYTES = 44;

  private final Map<String, List<DisablingRule>> byName = new HashMap<>();
  private final List<DisablingRule> wildcards = new ArrayList<>();

  /** Reads the security property as it is now. */
  DisabledAlgorithms() {
    for (String entry : entries(PROPERTY)) {
      boolean includes = entry.equalsIgnoreCase("include " + CURVES);
      for (String each : includes ? entries(CURVES) : List.of(entry)) {
        DisablingRule rule = new DisablingRule(each);
        if (rule.name.contains("*")) {
          wildcards.add(rule);
        } else {
          byName
              .computeIfAbsent(rule.name.toUpperCase(Locale.ROOT), unused -> new ArrayList<>())
              .add(rule);
        }
      }
    }
  }

  @Override
  public Optional<String> against(Suite suite) {
    for (DisablingRule rule : wildcards) {
      if (suite.name().matches(Pattern.quote(rule.name).replace("*", "\\E.*\\Q"))) {
        return Optional.of(rule.toString());
      }
    }
    return find(namesOf(suite), DisablingRule::isBare);
  }

  @Override
  public Optional<String> against(KeyExchangeGroup group) {
    return find(List.of(group.standardName, group.keyAlgorithm), DisablingRule::isBare)
        .or(() -> find(List.of(group.keyAlgorithm), rule -> rule.disablesCurve(group.bits)));
  }

  @Override
  public Optional<String> against(SigningScheme scheme, Use use) {
    return find(scheme.names(), rule -> rule.isBare() || rule.disables(use))
        .or(() -> find(partsOf(scheme.algorithm), DisablingRule::isBare));
  }

  @Override
  public Optional<String> against(
      X509Certificate certificate, @Nullable PublicKey issuer, Instant now)
      throws GeneralSecurityException {
    // The common algorithms belong to schemes, which were judged beforehand.
    String algorithm = SigningScheme.algorithmOf(certificate);
    Optional<String> rule =
        SigningScheme.ALGORITHMS.contains(algorithm)
            ? Optional.empty()
            : find(partsOf(algorithm), DisablingRule::isBare);
    rule = rule.isPresent() ? rule : againstKey(certificate.getPublicKey(), now);
    return rule.isPresent() || issuer == null ? rule : againstKey(issuer, now);
  }

  @Override
  public Optional<String> againstShares(KeyExchangeGroup group, Instant now) {
    return find(List.of(group.keyAlgorithm), rule -> rule.disablesKey(group.bits, now))
        .or(() -> find(group.aliases(), DisablingRule::isBare));
  }

  private Optional<String> againstKey(PublicKey key, Instant now) throws GeneralSecurityException {
    // JSSE lets a key that is marked for PSS escape the rules for RSA. It is no stronger for that.
    List<String> algorithms =
        key instanceof RSAKey ? List.of("RSA", key.getAlgorithm()) : List.of(key.getAlgorithm());
    Optional<String> rule = find(algorithms, each -> each.disablesKey(bitsOf(key), now));
    return rule.isEmpty() && key instanceof ECKey
        ? find(namesOf((ECKey) key), DisablingRule::isBare)
        : rule;
  }

  private Optional<String> find(List<String> names, Predicate<DisablingRule> applies) {
    for (String name : names) {
      for (DisablingRule rule : byName.getOrDefault(name.toUpperCase(Locale.ROOT), List.of())) {
        if (applies.test(rule)) {
          return Optional.of(rule.toString());
        }
      }
    }
    return Optional.empty();
  }

  private static List<String> entries(String property) {
    String value = Optional.ofNullable(Security.getProperty(property)).orElse("");
    boolean isQuoted = value.length() > 1 && value.startsWith("\"") && value.endsWith("\"");
    List<String> entries = new ArrayList<>();
    for (String entry :
        (isQuoted ? value.substring(1, value.length() - 1) : value).split(",", -1)) {
      entries.add(entry.trim());
    }
    return entries;
  }

  /** Returns a suite's name, its protocol, and the parts into which JSSE takes it. */
  private static List<String> namesOf(Suite suite) {
    String name = suite.name();
    List<String> names = new ArrayList<>(List.of(name, suite.protocol));
    // A suite with SHA-1 for its records derives its keys with SHA-256.
    for (String hash :
        name.endsWith("_SHA")
            ? List.of("SHA1", "SHA256")
            : List.of(name.substring(name.lastIndexOf('_') + 1))) {
      names.add("Hmac" + hash);
      names.addAll(partsOf(hash));
    }
    boolean isAes = name.contains("_AES_");
    String mode = name.contains("_CBC_") ? "CBC" : "GCM";
    names.addAll(isAes ? List.of("AES", mode, "NoPadding") : List.of("ChaCha20-Poly1305"));
    if (suite.protocol.equals(Suite.TLS12)) {
      names.add(suite.authType());
      names.addAll(Arrays.asList(suite.authType().split("_", -1)));
      if (isAes) {
        names.add(name.substring(name.indexOf("AES_"), name.lastIndexOf('_')));
      }
    }
    return names;
  }

  /** The JDK's curves print as "secp384r1 [NIST P-384] (1.3.132.0.34)", and each name counts. */
  private static List<String> namesOf(ECKey key) throws GeneralSecurityException {
    AlgorithmParameters curve = AlgorithmParameters.getInstance("EC", "SunEC");
    curve.init(key.getParams());
    List<String> names = new ArrayList<>();
    for (String name : curve.toString().split("[\\[\\](),]", -1)) {
      if (!name.isBlank()) {
        names.add(name.trim());
      }
    }
    return names;
  }

  /** Takes SHA256withRSA for itself, SHA256, SHA-256 and RSA. */
  private static List<String> partsOf(String algorithm) {
    int with = algorithm.indexOf("with");
    String hash = with < 0 ? algorithm : algorithm.substring(0, with);
    String cipher = with < 0 ? algorithm : algorithm.substring(with + "with".length());
    return List.of(algorithm, hash, hash.replace("SHA", "SHA-"), cipher);
  }

  private static int bitsOf(PublicKey key) {
    if (key instanceof RSAKey) {
      return ((RSAKey) key).getModulus().bitLength();
    }
    if (key instanceof ECKey) {
      return ((ECKey) key).getParams().getOrder().bitLength();
    }
    if (key instanceof DSAKey) {
      DSAParams parameters = ((DSAKey) key).getParams();
      return parameters == null ? 0 : parameters.getP().bitLength();
    }
    // Java 11 has no interface for EdDSA's keys.
    return key.getEncoded().length == ED25519_ENCODED_BYTES ? 255 : 448;
  }
}
