package org.csprop.fuzz;

import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.csprop.ops.anchors.ZoneText;
import org.xbill.DNS.DClass;
import org.xbill.DNS.DNSKEYRecord;
import org.xbill.DNS.DNSSEC;
import org.xbill.DNS.DNSSEC.DNSSECException;
import org.xbill.DNS.NSEC3PARAMRecord;
import org.xbill.DNS.NSEC3Record;
import org.xbill.DNS.Name;
import org.xbill.DNS.RRset;
import org.xbill.DNS.Record;
import org.xbill.DNS.Type;
import org.xbill.DNS.utils.base32;

/**
 * A zone that dnsjava hashes and signs, with two NSEC3 chains as during a change of salt. It tells
 * the truth about any name from its records alone, with no hashing.
 */
final class Nsec3Zone {
  static final Name APEX = Name.fromConstantString("example.");

  private static final long TTL = 3600;
  private static final String CONTENT =
      """
      @ SOA host host 1 7200 900 1209600 3600
      @ NS host
      host A 192.0.2.1
      alias CNAME host
      moved DNAME example.net.
      host.empty A 192.0.2.2
      *.wild A 192.0.2.3
      host.wild A 192.0.2.4
      host.empty.wild A 192.0.2.5
      *.alias CNAME host
      plain NS host
      plain.empty NS host
      signed NS host
      signed DS 1 8 2 %s
      """
          .formatted("AB".repeat(32));

  /** What an honest server would do with a question. */
  enum Truth {
    DATA,
    NO_DATA,
    NO_NAME,
    /** The name is in an unsigned child, so any answer may be insecure. */
    UNSIGNED,
    /** An alias or a signed child has the answer. */
    ELSEWHERE
  }

  final boolean optsOut;

  /** Each of these is a record and then its RRSIG. */
  final List<Record> key;

  final List<List<Record>> nsec3s = new ArrayList<>();
  final Map<Name, List<Record>> addresses = new TreeMap<>();

  private final KeyPair pair;
  private final DNSKEYRecord dnskey;

  /** Every name that exists, those with only children included. */
  private final Map<Name, Set<Integer>> types = new HashMap<>();

  Nsec3Zone(KeyPair pair, boolean optsOut)
      throws IOException, DNSSECException, GeneralSecurityException {
    this.pair = pair;
    this.optsOut = optsOut;
    dnskey = new DNSKEYRecord(APEX, DClass.IN, TTL, 257, 3, 8, pair.getPublic());
    key = signed(dnskey);
    for (Record record : ZoneText.parse(CONTENT, APEX, TTL)) {
      for (Name name = record.getName(); name.subdomain(APEX); name = new Name(name, 1)) {
        types.putIfAbsent(name, new HashSet<>());
      }
      types.get(record.getName()).add(record.getType());
      if (record.getType() == Type.A) {
        addresses.put(record.getName(), signed(record));
      }
    }
    addChain(0, null);
    addChain(2, new byte[] {1, 2});
  }

  Truth truth(Name name, int type) {
    Name encloser = encloser(name);
    boolean isBelow = !encloser.equals(name);
    if (isCut(encloser) && (isBelow || type != Type.DS)) {
      return isUnsignedCut(encloser) ? Truth.UNSIGNED : Truth.ELSEWHERE;
    }
    if (isBelow && types.get(encloser).contains(Type.DNAME)) {
      return Truth.ELSEWHERE;
    }
    Set<Integer> held = types.get(source(name));
    if (held == null) {
      return Truth.NO_NAME;
    }
    if (held.contains(type) || (type == Type.ANY && !held.isEmpty())) {
      return Truth.DATA;
    }
    return held.contains(Type.CNAME) ? Truth.ELSEWHERE : Truth.NO_DATA;
  }

  /** Returns the name if it exists, or else the wildcard that could stand in for it. */
  Name source(Name name) {
    return types.containsKey(name) ? name : name.wild(name.labels() - encloser(name).labels());
  }

  /** Tells whether an unsigned delegation could hide at or above the name (RFC 5155 section 6). */
  boolean isOptedOut(Name name) {
    Name encloser = encloser(name);
    boolean isInZone = !isCut(encloser) && !types.get(encloser).contains(Type.DNAME);
    return optsOut && (isUnsignedCut(encloser) || (isInZone && !encloser.equals(name)));
  }

  private Name encloser(Name name) {
    return types.containsKey(name) ? name : encloser(new Name(name, 1));
  }

  private boolean isCut(Name name) {
    return types.get(name).contains(Type.NS) && !name.equals(APEX);
  }

  private boolean isUnsignedCut(Name name) {
    return isCut(name) && !types.get(name).contains(Type.DS);
  }

  private void addChain(int iterations, byte[] salt)
      throws IOException, DNSSECException, GeneralSecurityException {
    var hasher = new NSEC3PARAMRecord(APEX, DClass.IN, 0, 1, 0, iterations, salt);
    var coder = new base32(base32.Alphabet.BASE32HEX, false, false);
    TreeMap<String, Name> chain = new TreeMap<>();
    for (Name name : types.keySet()) {
      if (!optsOut || !isUnsignedCut(name)) {
        chain.put(coder.toString(hasher.hashName(name)), name);
      }
    }
    for (String hash : chain.keySet()) {
      String next = hash.equals(chain.lastKey()) ? chain.firstKey() : chain.higherKey(hash);
      nsec3s.add(
          signed(
              new NSEC3Record(
                  Name.fromString(hash, APEX),
                  DClass.IN,
                  TTL,
                  1,
                  optsOut ? 1 : 0,
                  iterations,
                  salt,
                  coder.fromString(next),
                  types.get(chain.get(hash)).stream().mapToInt(Integer::intValue).toArray())));
    }
  }

  private List<Record> signed(Record record) throws DNSSECException {
    return List.of(
        record,
        DNSSEC.sign(
            new RRset(record), dnskey, pair.getPrivate(), Seeds.NOW, Seeds.NOW.plusSeconds(TTL)));
  }
}
