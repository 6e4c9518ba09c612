package org.csprop.dnssec.device.validate;

import org.xbill.DNS.ExtendedErrorCodeOption;
import org.xbill.DNS.Rcode;

/** Ends a lookup as bogus or as an error. No failure can end as secure or insecure. */
public final class Failure extends Exception {
  private static final long serialVersionUID = 1L;

  /**
   * Unwinds a lookup that must wait, to the one place that catches failures. Anywhere else it would
   * be an error like the rest.
   */
  @SuppressWarnings("StaticAssignmentOfThrowable") // It has no stack trace.
  static final Failure SUSPENDED = error("the lookup has not finished");

  public final Verdict verdict;
  public final String reason;
  public final int rcode;

  /** The Extended DNS Error (RFC 8914). */
  public final int code;

  private final boolean isUnanswered;

  private Failure(Verdict verdict, String reason, int rcode, int code) {
    this(verdict, reason, rcode, code, false);
  }

  private Failure(Verdict verdict, String reason, int rcode, int code, boolean isUnanswered) {
    super(reason, null, false, false);
    this.isUnanswered = isUnanswered;
    this.verdict = verdict;
    this.reason = reason;
    this.rcode = rcode;
    this.code = code;
  }

  public static Failure bogus(String reason) {
    return bogus(reason, ExtendedErrorCodeOption.DNSSEC_BOGUS);
  }

  static Failure bogus(String reason, int code) {
    return new Failure(Verdict.BOGUS, reason, Rcode.SERVFAIL, code);
  }

  static Failure unreachable(String reason) {
    return new Failure(
        Verdict.ERROR, reason, Rcode.SERVFAIL, ExtendedErrorCodeOption.NETWORK_ERROR, true);
  }

  static Failure refused(String reason, int rcode) {
    return new Failure(Verdict.ERROR, reason, rcode, ExtendedErrorCodeOption.OTHER, true);
  }

  static Failure beforeFloor(String reason) {
    return new Failure(Verdict.ERROR, reason, Rcode.SERVFAIL, ExtendedErrorCodeOption.NOT_READY);
  }

  public static Failure error(String reason) {
    return error(reason, Rcode.SERVFAIL);
  }

  static Failure error(String reason, int rcode) {
    return new Failure(Verdict.ERROR, reason, rcode, ExtendedErrorCodeOption.OTHER);
  }

  /** Whatever a hostile reply provokes in a library, it must end as a failure. */
  static Failure unprocessable(RuntimeException cause) {
    return error("cannot process the gateway's reply: " + cause);
  }

  static Failure unsigned(RecordSet set) {
    return bogus(
        set
            + " has no RRSIG, though its zone is signed: it is forged, or the gateway or a"
            + " forwarder strips DNSSEC records",
        ExtendedErrorCodeOption.RRSIGS_MISSING);
  }

  /** Tells whether no gateway gave anything to judge: they were silent, or failed themselves. */
  public boolean isUnanswered() {
    return isUnanswered;
  }

  public boolean isBeforeFloor() {
    return code == ExtendedErrorCodeOption.NOT_READY;
  }

  public boolean suggestsEarlyClock() {
    return isBeforeFloor() || code == ExtendedErrorCodeOption.SIGNATURE_NOT_YET_VALID;
  }
}
