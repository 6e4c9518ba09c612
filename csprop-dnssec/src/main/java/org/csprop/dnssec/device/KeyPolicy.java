package org.csprop.dnssec.device;

import org.xbill.DNS.DNSKEYRecord;

/** Which keys the validator uses, for tools that predict its verdicts. */
public final class KeyPolicy {
  private KeyPolicy() {}

  /** Tells whether the validator verifies signatures of this DNSSEC algorithm. */
  public static boolean isSupported(int algorithm) {
    return ZoneKey.isSupported(algorithm);
  }

  /** Tells whether the validator takes this key's signatures for its zone's. */
  public static boolean maySign(DNSKEYRecord key) {
    return ZoneKey.maySign(key);
  }
}
