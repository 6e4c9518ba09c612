package org.csprop.dnssec.wire;

import java.nio.ByteBuffer;
import org.xbill.DNS.EDNSOption;
import org.xbill.DNS.GenericEDNSOption;
import org.xbill.DNS.Message;

/** EDNS option 65464: one byte of flags in a query. Unknown bits and further bytes are ignored. */
public final class FlagsOption {
  /** The option's code, from the local-use range. */
  public static final int CODE = 65464;

  /** Asks for ECDSA proofs, which come back in the {@link ProofOption}. */
  public static final int ECDSA = 0x01;

  /** Says that the device holds its trust point's keys, so the chain can leave them out. */
  public static final int HOLDS_KEYS = 0x02;

  /** Says that the device refuses an RSA signature with no proof, so each should have one. */
  public static final int REQUIRES_RSA = 0x04;

  /** Says that the device knows its trust point's keys when it sees them, so they need no proof. */
  public static final int KNOWS_KEYS = 0x08;

  private FlagsOption() {}

  public static EDNSOption of(int flags) {
    return new GenericEDNSOption(CODE, new byte[] {(byte) flags});
  }

  public static boolean isSet(Message query, int flag) {
    ByteBuffer data = Messages.option(query, CODE);
    return data != null && data.hasRemaining() && (data.get() & flag) != 0;
  }
}
