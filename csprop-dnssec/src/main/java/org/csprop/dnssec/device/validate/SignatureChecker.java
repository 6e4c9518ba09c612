package org.csprop.dnssec.device.validate;

import java.nio.ByteBuffer;
import java.security.SignatureException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.csprop.dnssec.device.validate.LookupBudget.Work;
import org.csprop.dnssec.device.validate.RecordSet.Signature;
import org.csprop.dnssec.wire.CanonicalSet;
import org.csprop.dnssec.wire.DnsKeys;
import org.csprop.dnssec.wire.DnssecAlgorithm;
import org.csprop.dnssec.wire.Records;
import org.csprop.proof.Accepted;
import org.csprop.proof.ProofSource;
import org.csprop.proof.SignatureVerifier;
import org.jspecify.annotations.Nullable;
import org.xbill.DNS.ExtendedErrorCodeOption;
import org.xbill.DNS.Name;
import org.xbill.DNS.RRSIGRecord;
import org.xbill.DNS.Record;

/** Checks RRSIGs for one lookup (RFC 4035 section 5.3), by proof where it can. */
public final class SignatureChecker {
  private final Settings settings;
  private final LookupBudget budget;
  private final long now;
  private final List<CheckedSignature> links = new ArrayList<>();
  private final Map<RecordSet, Signed> accepted = new HashMap<>();
  private boolean acceptedEarly;
  private long firstExpiry = Long.MAX_VALUE;

  /** A set that its zone has signed. Only the checker makes one. */
  public static final class Signed {
    public final RecordSet set;
    public final Name zone;
    public final long ttl;

    /** The last second in which its signature is valid. */
    final long expires;

    /** If the set is an expansion, the name that the wildcard sits under. */
    final @Nullable Name wildcardParent;

    private final CanonicalSet content;

    private Signed(
        RecordSet set,
        Name zone,
        long ttl,
        long expires,
        @Nullable Name wildcardParent,
        CanonicalSet content) {
      this.expires = expires;
      this.set = set;
      this.zone = zone;
      this.ttl = ttl;
      this.wildcardParent = wildcardParent;
      this.content = content;
    }

    public List<Record> records(long maxTtl) {
      return content.records(Math.min(ttl, maxTtl));
    }
  }

  public SignatureChecker(Settings settings, LookupBudget budget, long now) {
    this.settings = settings;
    this.budget = budget;
    this.now = now;
  }

  List<CheckedSignature> links() {
    return links;
  }

  /** Notes that the lookup rests on a signature which is valid until this second. */
  void relyOn(long expires) {
    firstExpiry = Math.min(firstExpiry, expires);
  }

  long firstExpiry() {
    return firstExpiry;
  }

  long now() {
    return now;
  }

  boolean checksStartTimes() {
    return settings.checksStartTimes;
  }

  boolean acceptedEarly() {
    return acceptedEarly;
  }

  Signed verifyExact(RecordSet set, Zone zone) throws Failure {
    return verifyExact(set, zone.name, zone.keysFor(set.type));
  }

  /** Like {@link #verify}, for a set that means nothing when expanded from a wildcard. */
  public Signed verifyExact(RecordSet set, Name zone, List<ZoneKey> keys) throws Failure {
    Signed signed = verify(set, zone, keys);
    if (signed.wildcardParent != null) {
      throw Failure.bogus(set + " is expanded from a wildcard, so it proves nothing");
    }
    return signed;
  }

  /** Returns only if one of these keys of the zone has signed the set (RFC 6840 section 5.11). */
  Signed verify(RecordSet set, Name zone, List<ZoneKey> keys) throws Failure {
    Signed signed = accepted.get(set);
    if (signed != null && signed.zone.equals(zone)) {
      return signed;
    }
    if (set.signatures.isEmpty()) {
      throw Failure.unsigned(set);
    }
    if (set.disagreesOnLabels(zone)) {
      throw Failure.bogus("the RRSIGs of " + set + " disagree on whether it is a wildcard's");
    }
    budget.suspendIfTurnIsOver();
    CanonicalSet content = new CanonicalSet(set.name, set.type, set.records);
    String fault = null;
    int code = ExtendedErrorCodeOption.DNSSEC_BOGUS;
    for (Signature signature : provenFirst(set)) {
      RRSIGRecord rrsig = signature.rrsig;
      for (ZoneKey key : keys) {
        if (key.isNamedBy(rrsig) && rrsig.getSigner().equals(zone)) {
          try {
            signed = attempt(set, content, signature, key);
            accepted.put(set, signed);
            return signed;
          } catch (SignatureException e) {
            fault = "RRSIG by key " + rrsig.getFootprint() + " of " + zone + ": " + e.getMessage();
            code = withTimeFault(code, rrsig);
          }
        }
      }
    }
    throw Failure.bogus(set + ": " + (fault != null ? fault : noKey(set, zone)), code);
  }

  private String noKey(RecordSet set, Name zone) {
    boolean looksWeak = set.signatures.stream().anyMatch(signature -> looksWeak(signature.rrsig));
    return "no trusted key of "
        + zone
        + " signs it"
        + (looksWeak ? "; an RSASHA1 or short RSA key does not count beside a stronger key" : "");
  }

  private boolean looksWeak(RRSIGRecord rrsig) {
    int algorithm = rrsig.getAlgorithm();
    return (DnssecAlgorithm.isSha1(algorithm) && !settings.trustsSha1)
        || (DnssecAlgorithm.isRsa(algorithm)
            && rrsig.getSignature().length < DnsKeys.MIN_MODULUS_BYTES);
  }

  /** A signature that is not valid yet counts for most, since a later clock might accept it. */
  private int withTimeFault(int code, RRSIGRecord rrsig) {
    if (code == ExtendedErrorCodeOption.SIGNATURE_NOT_YET_VALID || isEarly(rrsig)) {
      return ExtendedErrorCodeOption.SIGNATURE_NOT_YET_VALID;
    }
    return untilExpiry(rrsig) < 0 ? ExtendedErrorCodeOption.SIGNATURE_EXPIRED : code;
  }

  private boolean isEarly(RRSIGRecord rrsig) {
    return age(rrsig) < 0 && settings.checksStartTimes;
  }

  /** RRSIG times are 32-bit serial numbers (RFC 4034 section 3.1.5). */
  private int age(RRSIGRecord rrsig) {
    return (int) (now - rrsig.getTimeSigned().getEpochSecond());
  }

  private int untilExpiry(RRSIGRecord rrsig) {
    return (int) (rrsig.getExpire().getEpochSecond() - now);
  }

  private static List<Signature> provenFirst(RecordSet set) {
    if (set.signatures.size() == 1) {
      return set.signatures;
    }
    List<Signature> ordered = new ArrayList<>(set.signatures);
    ordered.sort((a, b) -> Boolean.compare(a.proof == null, b.proof == null));
    return ordered;
  }

  private Signed attempt(RecordSet set, CanonicalSet content, Signature signature, ZoneKey key)
      throws SignatureException, Failure {
    RRSIGRecord rrsig = signature.rrsig;
    Name zone = rrsig.getSigner();
    // An RRSIG counts neither the root label nor a leading asterisk.
    int ownerLabels = set.name.labels() - (set.name.isWild() ? 1 : 0);
    int signedLabels = rrsig.getLabels() + 1;
    if (!set.name.subdomain(zone) || signedLabels > ownerLabels || signedLabels < zone.labels()) {
      throw new SignatureException("it is for a name outside that zone, or its labels are wrong");
    }
    long secondsLeft = secondsLeft(rrsig);
    boolean expanded = signedLabels < ownerLabels;

    budget.spendCheck();
    try {
      links.add(check(content.signedData(rrsig), signature, key));
    } catch (SignatureException e) {
      budget.spend(Work.FAILED_SIGNATURE);
      throw e;
    }
    acceptedEarly |= age(rrsig) < 0;
    relyOn(now + secondsLeft);
    long ttl = Math.min(secondsLeft, Math.min(rrsig.getTTL(), rrsig.getOrigTTL()));
    for (Record record : set.records) {
      ttl = Math.min(ttl, record.getTTL());
    }
    return new Signed(
        set,
        zone,
        ttl,
        now + secondsLeft,
        expanded ? Records.suffix(set.name, signedLabels) : null,
        content);
  }

  private long secondsLeft(RRSIGRecord rrsig) throws SignatureException {
    long age = age(rrsig);
    long left = untilExpiry(rrsig);
    if (!isEarly(rrsig) && left >= 0) {
      return left;
    }
    // No zone signs a day ahead, so that points at the clock. An expiry may be either one's fault.
    String doubt =
        -age > Duration.ofDays(1).toSeconds()
            ? "the clock looks wrong"
            : "unless the clock is wrong, the zone is stale or the reply is replayed";
    throw new SignatureException(
        String.format(
            "it %s (valid from %s to %s) and the clock reads %s; %s",
            age < 0 ? "is not valid yet" : "has expired",
            rrsig.getTimeSigned(),
            rrsig.getExpire(),
            Instant.ofEpochSecond(now),
            doubt));
  }

  private CheckedSignature check(byte[] data, Signature signature, ZoneKey key)
      throws SignatureException {
    long start = System.nanoTime();
    ByteBuffer offered = signature.proof;
    ProofSource source =
        new ProofSource() {
          @Override
          public @Nullable ByteBuffer proof() {
            return offered;
          }

          @Override
          public void blame(String fault) {
            settings.gateways.setAside(
                signature.sender, "it sent a bad proof beside a good signature");
          }
        };
    SignatureVerifier verifier = key.verifier(settings.proofs.checker);
    Accepted result =
        settings.proofs.verify(verifier, data, signature.rrsig.getSignature(), source);
    int proofBytes = offered == null ? 0 : offered.remaining();
    return new CheckedSignature(signature.rrsig, result, proofBytes, System.nanoTime() - start);
  }
}
