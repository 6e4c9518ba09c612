package org.csprop.dnssec.device.validate;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.csprop.dnssec.transport.GatewayRotation;
import org.csprop.dnssec.wire.DnssecAlgorithm;
import org.csprop.dnssec.wire.Nsec;
import org.jspecify.annotations.Nullable;
import org.xbill.DNS.Name;
import org.xbill.DNS.RRSIGRecord;
import org.xbill.DNS.Record;
import org.xbill.DNS.Type;

/** An RRset as the gateway sent it, with its RRSIGs and their proofs. None of it is trusted. */
public final class RecordSet {
  public final Name name;
  public final int type;
  public final List<Record> records;
  public final List<Signature> signatures;

  /** An RRSIG, and the bytes that the gateway offers as its proof. */
  public static final class Signature {
    public final RRSIGRecord rrsig;
    public final @Nullable ByteBuffer proof;

    final GatewayRotation.Member sender;

    Signature(RRSIGRecord rrsig, @Nullable ByteBuffer proof, GatewayRotation.Member sender) {
      this.sender = sender;
      this.rrsig = rrsig;
      this.proof = proof;
    }
  }

  public RecordSet(Name name, int type) {
    this(name, type, new ArrayList<>(2), new ArrayList<>(1));
  }

  private RecordSet(Name name, int type, List<Record> records, List<Signature> signatures) {
    this.name = name;
    this.type = type;
    this.records = records;
    this.signatures = signatures;
  }

  /** Returns a set of just one of the records, with all the signatures. */
  RecordSet only(Record record) {
    return records.size() == 1 ? this : new RecordSet(name, type, List.of(record), signatures);
  }

  /** Returns this set, unless it has more records than the limit. */
  public RecordSet atMost(int limit) throws Failure {
    if (records.size() > limit) {
      throw Failure.bogus(this + " has more than " + limit + " records");
    }
    return this;
  }

  boolean claimsSigner(Name zone) {
    for (Signature signature : signatures) {
      if (signature.rrsig.getSigner().equals(zone)) {
        return true;
      }
    }
    return false;
  }

  boolean disagreesOnLabels(Name zone) {
    return signatures.size() > 1
        && signatures.stream()
                .filter(signature -> signature.rrsig.getSigner().equals(zone))
                .mapToInt(signature -> signature.rrsig.getLabels())
                .distinct()
                .count()
            > 1;
  }

  boolean isDenial() {
    return type == Type.NSEC || type == Type.NSEC3;
  }

  /** Tells whether a signature says that the set was expanded from a wildcard. */
  boolean claimsWildcard() {
    for (Signature signature : signatures) {
      if (signature.rrsig.getLabels() + 1 < name.labels() - (name.isWild() ? 1 : 0)) {
        return true;
      }
    }
    return false;
  }

  /** Tells whether every signature is RSA and has no proof. */
  boolean lacksProof() {
    for (Signature signature : signatures) {
      if (signature.proof != null || !DnssecAlgorithm.isRsa(signature.rrsig.getAlgorithm())) {
        return false;
      }
    }
    return !signatures.isEmpty();
  }

  /** Tells whether the set is the parent's at a zone cut: its DS, or its NSEC. */
  boolean isParentSide() {
    return type == Type.DS
        || (type == Type.NSEC
            && records.stream()
                .flatMap(record -> Nsec.read(record).stream())
                .anyMatch(nsec -> Denial.isDelegation(nsec.types())));
  }

  @Override
  public String toString() {
    return name + " " + Type.string(type);
  }
}
