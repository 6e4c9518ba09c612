package org.csprop.dnssec.device;

import org.csprop.dnssec.wire.Records;
import org.xbill.DNS.DNSKEYRecord;
import org.xbill.DNS.DNSSEC.Algorithm;

/** Which keys the validator uses. A tool can predict its verdicts from this. */
public final class KeyPolicy {
  private KeyPolicy() {}

  /** Tells whether the validator verifies signatures of this DNSSEC algorithm. */
  public static boolean isSupported(int algorithm) {
    return Records.isRsa(algorithm)
        || algorithm == Algorithm.ECDSAP256SHA256
        || algorithm == Algorithm.ECDSAP384SHA384
        || algorithm == Algorithm.ED25519
        || algorithm == Algorithm.ED448;
  }

  /** Tells whether the validator takes this key's signatures for its zone's. */
  public static boolean maySign(DNSKEYRecord key) {
    int flags = key.getFlags() & (DNSKEYRecord.Flags.ZONE_KEY | DNSKEYRecord.Flags.REVOKE);
    return flags == DNSKEYRecord.Flags.ZONE_KEY
        && key.getProtocol() == DNSKEYRecord.Protocol.DNSSEC
        && key.getKey() != null
        && isSupported(key.getAlgorithm());
  }
}
