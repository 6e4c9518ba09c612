package org.csprop.dnssec.device.validate;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.xbill.DNS.Name;
import org.xbill.DNS.Type;

/**
 * A zone whose standing is proven. It is secure; or signed, but insecure because it or a zone above
 * it has weak keys; or insecure with nothing to check. Immutable.
 */
final class Zone {
  private static final int KEY_OVERHEAD = 512;
  private static final int KEY_WEIGHT_PER_BYTE = 6;

  final Name name;

  /** Absent exactly when the zone is secure. */
  final @Nullable String insecureBecause;

  final Term term;
  private final List<ZoneKey> dataKeys;

  /** These include the others. */
  private final List<ZoneKey> keySetKeys;

  /**
   * When a zone's proof holds, in seconds. Nothing is trusted for longer than the links above it.
   */
  static final class Term {
    final long from;

    /** The end of its TTLs. */
    final long until;

    /** The last second in which all its signatures are valid, from the anchor down. */
    final long expires;

    Term(long from, long until, long expires) {
      this.from = from;
      this.until = until;
      this.expires = expires;
    }

    /** Returns the term after one more link, which was checked now. */
    Term and(long now, long ttl, long linkExpires) {
      return new Term(now, Math.min(until, now + ttl), Math.min(expires, linkExpires));
    }
  }

  private Zone(
      Name name,
      List<ZoneKey> dataKeys,
      List<ZoneKey> keySetKeys,
      @Nullable String insecureBecause,
      Term term) {
    this.name = name;
    this.dataKeys = dataKeys;
    this.keySetKeys = keySetKeys;
    this.insecureBecause = insecureBecause;
    this.term = term;
  }

  /** The parent is null at a trust anchor. */
  static Zone signed(Name name, KeyRoles roles, @Nullable Zone parent, Term term) {
    String inherited = parent == null ? null : parent.insecureBecause;
    String reason = inherited != null ? inherited : roles.insecureBecause();
    return new Zone(name, roles.dataKeys(), roles.keySetKeys(), reason, term);
  }

  static Zone insecure(Name name, String reason, Term term) {
    return new Zone(name, List.of(), List.of(), reason, term);
  }

  /** Returns the keys whose signatures count on a set of this type. */
  List<ZoneKey> keysFor(int type) {
    return type == Type.DNSKEY || type == Type.CDS || type == Type.CDNSKEY ? keySetKeys : dataKeys;
  }

  boolean signsWithShortKey() {
    return dataKeys.stream().anyMatch(key -> key.weakness.isShort);
  }

  /** Returns roughly the bytes that the keys take on the heap, with their verifiers' tables. */
  int weight() {
    int weight = 0;
    for (ZoneKey key : keySetKeys) {
      weight += KEY_OVERHEAD + KEY_WEIGHT_PER_BYTE * key.record.getKey().length;
    }
    return weight;
  }

  /** Tells whether its records must have signatures that hold. */
  boolean isSigned() {
    return !keySetKeys.isEmpty();
  }
}
