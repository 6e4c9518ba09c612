package org.csprop.bench.dnssec;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.csprop.bench.rig.Exponents;
import org.csprop.bench.rig.StoredKeys;
import org.csprop.dnssec.device.LookupResult;
import org.csprop.dnssec.device.Status;
import org.csprop.dnssec.device.TrustAnchors;
import org.csprop.dnssec.device.Validator;
import org.csprop.dnssec.gateway.Gateway;
import org.csprop.dnssec.testbed.Testbed;
import org.csprop.dnssec.wire.Transport;
import org.csprop.rsa.Check;
import org.csprop.rsa.Checker;
import org.xbill.DNS.Name;
import org.xbill.DNS.Type;

/** The testbed's three zones, and the bytes that a gateway sends for a cold lookup. */
final class RecordedChain {
  static final int BITS = 2048;
  static final Name NAME = Name.fromConstantString("www.example.com.");

  /** The answer, three DNSKEY sets and two DS sets. */
  static final int SIGNATURES = 6;

  final Testbed testbed;
  final Transport gateway;

  RecordedChain(long exponent) {
    testbed = testbed(exponent);
    gateway = Gateway.forwardingTo(List.of(testbed.inMemory())).build().inMemory();
  }

  /** Returns the gateway's one reply to a device that runs this check. */
  private byte[] reply(Check check) {
    List<byte[]> replies = new ArrayList<>();
    Transport recorder =
        query -> {
          replies.add(gateway.exchange(query));
          return replies.get(replies.size() - 1);
        };
    lookUp(validator(recorder, check));
    return replies.get(0);
  }

  /** Returns a validator that keeps no keys, and gets its reply from memory. */
  Validator replaying(Check check) {
    byte[] reply = reply(check);
    Validator validator = validator(query -> reply, check);
    if (check == Check.WITNESS) {
      lookUp(validator, check);
    }
    return validator;
  }

  /** Runs one lookup, and throws unless it did all the work of a cold one. */
  static LookupResult lookUp(Validator validator) {
    LookupResult result = validator.lookup(NAME, Type.A);
    if (result.status() != Status.SECURE
        || result.links().size() != SIGNATURES
        || result.roundTrips() != 1) {
      throw new IllegalStateException("not a cold, secure lookup: " + result.reason());
    }
    return result;
  }

  /** Also throws unless this check accepted every signature, with no falling back. */
  static LookupResult lookUp(Validator validator, Check check) {
    LookupResult result = lookUp(validator);
    if (result.checks(check) != SIGNATURES) {
      throw new IllegalStateException("some signatures were not checked by " + check);
    }
    return result;
  }

  /** Signs with RSA-2048 throughout, or for the internet's shape with P-256 below the root. */
  static Testbed testbed(long exponent) {
    return exponent == Exponents.INTERNET
        ? Testbed.of(StoredKeys.rsa(BITS, Exponents.USUAL), StoredKeys.ec(256), Instant.now())
        : new Testbed(StoredKeys.rsa(BITS, exponent), Instant.now());
  }

  Validator validator(Transport transport, Check check) {
    return Validator.through(transport)
        .anchors(TrustAnchors.of(List.of(testbed.anchor())))
        .checker(Checker.of(check))
        .cachedZones(0)
        .build();
  }
}
