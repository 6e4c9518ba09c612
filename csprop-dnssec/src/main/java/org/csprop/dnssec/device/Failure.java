package org.csprop.dnssec.device;

import org.xbill.DNS.Rcode;

/** Ends a lookup as bogus or as an error. No failure can end as secure or insecure. */
final class Failure extends Exception {
  private static final long serialVersionUID = 1L;

  final Status status;
  final String reason;
  final int rcode;

  private Failure(Status status, String reason, int rcode) {
    super(reason, null, false, false);
    this.status = status;
    this.reason = reason;
    this.rcode = rcode;
  }

  static Failure bogus(String reason) {
    return new Failure(Status.BOGUS, reason, Rcode.SERVFAIL);
  }

  static Failure error(String reason) {
    return error(reason, Rcode.SERVFAIL);
  }

  static Failure error(String reason, int rcode) {
    return new Failure(Status.ERROR, reason, rcode);
  }

  static Failure unsigned(RecordSet set) {
    return bogus(
        set
            + " has no RRSIG, though its zone is signed: it is forged, or the gateway or a"
            + " forwarder strips DNSSEC records");
  }
}
