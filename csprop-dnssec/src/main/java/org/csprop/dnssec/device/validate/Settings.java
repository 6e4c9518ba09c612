package org.csprop.dnssec.device.validate;

import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.csprop.dnssec.transport.GatewayRotation;
import org.csprop.dnssec.wire.SpecialZone;
import org.csprop.proof.ProofPolicy;
import org.jspecify.annotations.Nullable;
import org.xbill.DNS.Name;

/** What all of one validator's lookups share. Only the gateways' order and the cache change. */
public final class Settings {
  public final GatewayRotation gateways;
  public final AnchorSet anchors;
  final Set<Name> negativeAnchors;
  final ProofPolicy proofs;
  public final boolean trustsSha1;
  final ZoneCache zones;
  public final Clock clock;
  public final ClockFloors floors;

  /** Without this, no result is secure. */
  final boolean checksStartTimes;

  public Settings(
      GatewayRotation gateways,
      AnchorSet anchors,
      Set<Name> negativeAnchors,
      ProofPolicy proofs,
      boolean trustsSha1,
      int cachedZones,
      Clock clock,
      ClockFloors floors) {
    this.gateways = gateways;
    this.anchors = anchors;
    this.negativeAnchors = negativeAnchors;
    this.proofs = proofs;
    this.trustsSha1 = trustsSha1;
    this.clock = clock;
    this.floors = floors;
    zones = new ZoneCache(cachedZones);
    checksStartTimes = true;
    for (Name name : negativeAnchors) {
      if (name.labels() == 1 || name.equals(anchors.closest(name))) {
        throw new IllegalArgumentException(
            "a negative anchor at " + name + " would undo a trust anchor; name a zone below it");
      }
    }
  }

  /** A copy that shares no proven zone. */
  private Settings(Settings from, Clock clock, boolean checksStartTimes) {
    gateways = from.gateways;
    anchors = from.anchors;
    negativeAnchors = from.negativeAnchors;
    proofs = from.proofs;
    trustsSha1 = from.trustsSha1;
    this.clock = clock;
    floors = from.floors;
    zones = new ZoneCache(0);
    this.checksStartTimes = checksStartTimes;
  }

  /** Returns the same for other anchors and other floors, with nothing cached. */
  public Settings with(AnchorSet otherAnchors, ClockFloors otherFloors) {
    return new Settings(
        gateways,
        otherAnchors,
        negativeAnchors,
        proofs,
        trustsSha1,
        zones.capacity,
        clock,
        otherFloors);
  }

  /** Returns settings that prove every zone afresh. */
  public Settings withoutCache() {
    return new Settings(this, clock, checksStartTimes);
  }

  /** Likewise for one lookup of a name, at the clock or its floor, with start times unchecked. */
  public Settings ignoringStartTimes(Name name) {
    Instant time = Collections.max(List.of(clock.instant(), floors.at(name)));
    return new Settings(this, Clock.fixed(time, ZoneOffset.UTC), false);
  }

  /** Returns the deepest configured anchor at or above a name, which may be a negative one. */
  @Nullable Name closestAnchor(Name name) {
    Name anchor = anchors.closest(name);
    for (Name negative : negativeAnchors) {
      if (name.subdomain(negative) && (anchor == null || negative.labels() > anchor.labels())) {
        anchor = negative;
      }
    }
    return anchor;
  }

  /** Returns the special zone that holds a name, unless an anchor below the root claims it. */
  @Nullable SpecialZone specialZone(Name name) {
    SpecialZone zone = SpecialZone.holding(name);
    if (zone == null || zone.kind() == SpecialZone.Kind.LOOPBACK) {
      return zone;
    }
    Name anchor = closestAnchor(name);
    return anchor == null || anchor.equals(Name.root) ? zone : null;
  }

  /** Returns the zone by which the device itself answers for a name that must not leave it. */
  public @Nullable SpecialZone zoneOnDevice(Name name) {
    SpecialZone zone = specialZone(name);
    if (zone == null || zone.kind() == SpecialZone.Kind.LAN) {
      return null;
    }
    return zone.kind() == SpecialZone.Kind.TESTING && anchors.hasPrivateRoot() ? null : zone;
  }

  /** Returns why nothing is checked from a subject's anchor down, or null at a trust anchor. */
  @Nullable String uncheckedBecause(Name anchor) {
    if (negativeAnchors.contains(anchor)) {
      return anchor + " has a negative trust anchor";
    }
    SpecialZone zone = specialZone(anchor);
    return zone != null && zone.kind() == SpecialZone.Kind.LAN
        ? anchor + " is each network's own, and has no trust anchor"
        : null;
  }
}
