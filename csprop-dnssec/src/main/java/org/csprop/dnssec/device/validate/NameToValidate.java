package org.csprop.dnssec.device.validate;

import java.util.ArrayList;
import java.util.List;
import org.csprop.dnssec.wire.SpecialZone;
import org.xbill.DNS.Name;
import org.xbill.DNS.Type;

/**
 * One name in a lookup's chain of aliases, and who may speak for it.
 *
 * <p>Only zones between its anchor and the name may. Otherwise a gateway could name some unsigned
 * zone as the signer of a forgery, and have it pass as insecure.
 */
final class NameToValidate {
  final Name name;
  final int type;

  /** The name whose zone holds the answer: for DS, the parent's. */
  final Name home;

  /** The closest trust anchor, which may be a negative one. */
  final Name anchor;

  private NameToValidate(Name name, int type, Name home, Name anchor) {
    this.name = name;
    this.type = type;
    this.home = home;
    this.anchor = anchor;
  }

  static NameToValidate of(Name name, int type, Settings settings) throws Failure {
    Name home = type == Type.DS && name.labels() > 1 ? new Name(name, 1) : name;
    SpecialZone special = settings.specialZone(home);
    Name anchor =
        special != null && special.kind() == SpecialZone.Kind.LAN
            ? special.apex()
            : settings.closestAnchor(home);
    if (anchor == null) {
      throw Failure.error("no trust anchor covers " + name + " " + Type.string(type));
    }
    return new NameToValidate(name, type, home, anchor);
  }

  /** Returns the subject of a DNAME set above this name. */
  NameToValidate above(Name owner) {
    return new NameToValidate(owner, Type.DNAME, owner, anchor);
  }

  /** Returns the signers that these sets claim and that may speak here, deepest first. */
  List<Name> signers(List<RecordSet> sets) {
    List<Name> signers = new ArrayList<>(1);
    for (RecordSet set : sets) {
      for (RecordSet.Signature signature : set.signatures) {
        Name signer = signature.rrsig.getSigner();
        if (home.subdomain(signer) && signer.subdomain(anchor) && !signers.contains(signer)) {
          signers.add(signer);
        }
      }
    }
    signers.sort((a, b) -> b.labels() - a.labels());
    return signers;
  }

  @Override
  public String toString() {
    return name + " " + Type.string(type);
  }
}
