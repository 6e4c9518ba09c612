package org.csprop.dnssec.device;

import java.time.Duration;
import java.util.Optional;
import org.csprop.rsa.Check;
import org.jspecify.annotations.Nullable;
import org.xbill.DNS.Name;
import org.xbill.DNS.RRSIGRecord;

/** One signature that a lookup accepted, with how it was checked and what that cost. */
public final class Link {
  /** What became of the gateway's proof for a signature. */
  public enum ProofState {
    /** The proof held. */
    USED,
    /** None was wanted: the key is not RSA, or the device runs the full check. */
    NOT_WANTED,
    /** The gateway sent none, so the device verified in full. */
    MISSING,
    /** The proof failed beside a good signature, so the device verified in full. */
    BAD
  }

  private final RRSIGRecord rrsig;
  private final Check check;
  private final ProofState proofState;
  private final @Nullable String proofFault;
  private final int proofBytes;
  private final long nanos;

  Link(
      RRSIGRecord rrsig,
      Check check,
      ProofState proofState,
      @Nullable String proofFault,
      int proofBytes,
      long nanos) {
    this.rrsig = rrsig;
    this.check = check;
    this.proofState = proofState;
    this.proofFault = proofFault;
    this.proofBytes = proofBytes;
    this.nanos = nanos;
  }

  /** Returns the owner of the signed set. */
  public Name name() {
    return rrsig.getName();
  }

  /** Returns the type of the signed set. */
  public int type() {
    return rrsig.getTypeCovered();
  }

  /** Returns the zone that signed. */
  public Name signer() {
    return rrsig.getSigner();
  }

  /** Returns the signing key's tag. */
  public int keyTag() {
    return rrsig.getFootprint();
  }

  /** Returns the DNSSEC algorithm number. */
  public int algorithm() {
    return rrsig.getAlgorithm();
  }

  /** Returns the check that finally accepted the signature. */
  public Check check() {
    return check;
  }

  /** Returns what became of the proof. */
  public ProofState proofState() {
    return proofState;
  }

  /** Returns why a bad proof failed. */
  public Optional<String> proofFault() {
    return Optional.ofNullable(proofFault);
  }

  /** Returns the size of the proof that the gateway sent, or 0. */
  public int proofBytes() {
    return proofBytes;
  }

  /** Returns the time spent on hashing and checking, a failed proof included. */
  public Duration cost() {
    return Duration.ofNanos(nanos);
  }
}
