package org.csprop.dnssec.device.anchors;

import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.csprop.dnssec.device.anchors.TrackedKey.State;
import org.csprop.dnssec.wire.DnsKeys;
import org.xbill.DNS.DNSKEYRecord;

/**
 * The state table of RFC 5011 section 4: what one sighting does to a trust point's keys.
 *
 * <p>An RSA key of fewer than 1024 bits validates no set and never becomes pending. Nor does an
 * RSASHA1 key validate one unless SHA-1 is trusted, though it can still revoke itself. A zone with
 * only such anchors follows no rollover.
 *
 * <p>A hold-down starts again if a validated set lacks the key, or if all the keys that signed its
 * first set are revoked. It must also pass in the inceptions, so an honest rollover can take up to
 * one signature lifetime longer. A missing key is valid again when it returns.
 */
final class KeyRollover {
  /** An RSA-8192 key with the longest exponent. */
  private static final int MAX_KEY_BYTES = 1059;

  private final TrustPoint point;
  private final ObservedKeySet sighting;
  private final List<TrackedKey> keys;
  private boolean full;

  KeyRollover(TrustPoint point, ObservedKeySet sighting) {
    this.point = point;
    this.sighting = sighting;
    keys = new ArrayList<>(point.keys);
  }

  /** Returns the trust point after the sighting. Call it once. */
  TrustPoint apply() {
    sighting.revokers.keySet().forEach(key -> replace(key, State.REVOKED));
    List<TrackedKey> afterRevocation = List.copyOf(keys);
    keys.removeIf(key -> key.state == State.PENDING && !key.isVouchedForBy(afterRevocation));
    // A revoked key's signature proves its revocation, and nothing else about the set.
    if (sighting.inception().isBefore(point.inception)) {
      return point.with(keys, point.inception);
    }
    for (DNSKEYRecord key : sighting.published) {
      if (keys.stream().anyMatch(known -> known.isTrusted() && known.is(key))) {
        replace(key, State.VALID);
      }
    }
    keys.removeIf(key -> key.state == State.PENDING && !isPublished(key));
    keys.replaceAll(this::advance);
    sighting.published.stream().filter(this::isCandidate).forEach(this::add);
    return point.with(keys, sighting.inception());
  }

  /** Tells whether a new key was passed over for lack of room. */
  boolean wasFull() {
    return full;
  }

  /** Several DS records may stand for one key. They all become one entry, which holds the key. */
  private void replace(DNSKEYRecord key, State state) {
    keys.replaceAll(known -> known.is(key) ? new TrackedKey(key, state) : known);
    Set<TrackedKey> distinct = new LinkedHashSet<>(keys);
    keys.clear();
    keys.addAll(distinct);
  }

  private TrackedKey advance(TrackedKey key) {
    boolean waited =
        key.holdDown != null && key.holdDown.isOver(sighting.now, sighting.inception());
    switch (key.state) {
      case PENDING:
        return waited ? key.in(State.VALID) : key;
      case VALID:
        return isPublished(key) ? key : key.in(State.MISSING);
      case REVOKED:
        if (isPublished(key) || sighting.flagged.stream().anyMatch(key::is)) {
          return key.in(State.REVOKED);
        }
        if (key.holdDown == null) {
          HoldDown removal = HoldDown.start(HoldDown.LEAST, sighting.now, sighting.inception());
          return new TrackedKey(key.record, State.REVOKED, removal, Set.of());
        }
        return waited ? key.in(State.REMOVED) : key;
      default:
        return key;
    }
  }

  private boolean isPublished(TrackedKey key) {
    return sighting.published.stream().anyMatch(key::is);
  }

  private boolean isCandidate(DNSKEYRecord key) {
    return (key.getFlags() & DNSKEYRecord.Flags.SEP_KEY) != 0
        && !DnsKeys.isShortRsa(key)
        && key.getKey().length <= MAX_KEY_BYTES
        && !sighting.flagged.contains(key)
        && keys.stream().noneMatch(known -> known.is(key));
  }

  private void add(DNSKEYRecord key) {
    if (!makeRoom()) {
      full = true;
      return;
    }
    Set<String> vouchers =
        sighting.signers.keySet().stream()
            .map(signer -> new TrackedKey(signer, State.VALID).id())
            .collect(toSet());
    HoldDown wait = HoldDown.start(sighting.addHoldDown(), sighting.now, sighting.inception());
    keys.add(new TrackedKey(key, State.PENDING, wait, vouchers));
  }

  /** Only a removed key is ever forgotten, and never one that the configuration could revive. */
  private boolean makeRoom() {
    if (keys.stream().filter(key -> !key.isRevoked()).count() >= TrustPoint.MAX_LIVE_KEYS) {
      return false;
    }
    if (keys.size() >= TrustPoint.MAX_KEYS) {
      keys.stream()
          .filter(key -> key.state == State.REMOVED && !key.isAmong(point.configured))
          .findFirst()
          .ifPresent(keys::remove);
    }
    return keys.size() < TrustPoint.MAX_KEYS;
  }
}
