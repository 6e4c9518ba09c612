package org.csprop.tls.device.policy;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.bouncycastle.tls.CipherSuite;

/**
 * The cipher suites in order of preference. ChaCha20 leads, since a weak CPU has no AES unit. CBC
 * is only for origins that have nothing else.
 */
public enum Suite {
  TLS_CHACHA20_POLY1305_SHA256(CipherSuite.TLS_CHACHA20_POLY1305_SHA256),
  TLS_AES_128_GCM_SHA256(CipherSuite.TLS_AES_128_GCM_SHA256),
  TLS_AES_256_GCM_SHA384(CipherSuite.TLS_AES_256_GCM_SHA384),
  TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305_SHA256(
      CipherSuite.TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305_SHA256),
  TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256(CipherSuite.TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256),
  TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384(CipherSuite.TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384),
  TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256(
      CipherSuite.TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256),
  TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256(CipherSuite.TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256),
  TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384(CipherSuite.TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384),
  TLS_ECDHE_RSA_WITH_AES_128_CBC_SHA256(CipherSuite.TLS_ECDHE_RSA_WITH_AES_128_CBC_SHA256),
  TLS_ECDHE_RSA_WITH_AES_256_CBC_SHA384(CipherSuite.TLS_ECDHE_RSA_WITH_AES_256_CBC_SHA384),
  TLS_ECDHE_ECDSA_WITH_AES_128_CBC_SHA256(CipherSuite.TLS_ECDHE_ECDSA_WITH_AES_128_CBC_SHA256),
  TLS_ECDHE_ECDSA_WITH_AES_256_CBC_SHA384(CipherSuite.TLS_ECDHE_ECDSA_WITH_AES_256_CBC_SHA384),
  TLS_ECDHE_RSA_WITH_AES_128_CBC_SHA(CipherSuite.TLS_ECDHE_RSA_WITH_AES_128_CBC_SHA),
  TLS_ECDHE_RSA_WITH_AES_256_CBC_SHA(CipherSuite.TLS_ECDHE_RSA_WITH_AES_256_CBC_SHA),
  TLS_ECDHE_ECDSA_WITH_AES_128_CBC_SHA(CipherSuite.TLS_ECDHE_ECDSA_WITH_AES_128_CBC_SHA),
  TLS_ECDHE_ECDSA_WITH_AES_256_CBC_SHA(CipherSuite.TLS_ECDHE_ECDSA_WITH_AES_256_CBC_SHA),
  TLS_RSA_WITH_AES_128_GCM_SHA256(CipherSuite.TLS_RSA_WITH_AES_128_GCM_SHA256),
  TLS_RSA_WITH_AES_256_GCM_SHA384(CipherSuite.TLS_RSA_WITH_AES_256_GCM_SHA384);

  public static final String TLS13 = "TLSv1.3";
  public static final String TLS12 = "TLSv1.2";

  /** How the two sides come by their shared secret. */
  public enum KeyExchange {
    EPHEMERAL,
    RSA
  }

  public final int code;
  public final String protocol;
  public final KeyExchange keyExchange;

  Suite(int code) {
    this.code = code;
    protocol = name().contains("_WITH_") ? TLS12 : TLS13;
    keyExchange = name().startsWith("TLS_RSA_") ? KeyExchange.RSA : KeyExchange.EPHEMERAL;
  }

  public static List<Suite> offered(List<String> protocols, KeyExchange keyExchange) {
    if (protocols.isEmpty() || !List.of(TLS13, TLS12).containsAll(protocols)) {
      throw new IllegalArgumentException("the protocols are TLSv1.3 and TLSv1.2, not " + protocols);
    }
    if (keyExchange == KeyExchange.RSA && !protocols.contains(TLS12)) {
      throw new IllegalArgumentException("TLS 1.3 has no RSA key exchange; allow TLS 1.2");
    }
    return Arrays.stream(values())
        .filter(suite -> suite.keyExchange == keyExchange && protocols.contains(suite.protocol))
        .collect(Collectors.toUnmodifiableList());
  }

  public static Suite of(int code) {
    return Arrays.stream(values()).filter(suite -> suite.code == code).findAny().orElseThrow();
  }

  public static String[] names(List<Suite> suites) {
    return suites.stream().map(Suite::name).toArray(String[]::new);
  }

  /** Returns the name by which a trust manager knows what the origin's key is used for. */
  public String authType() {
    return protocol.equals(TLS13)
        ? "UNKNOWN"
        : name().substring("TLS_".length(), name().indexOf("_WITH_"));
  }
}
