package org.csprop.dnssec.device;

import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.csprop.dnssec.device.Budget.Work;
import org.csprop.dnssec.wire.Nsec3Names;
import org.xbill.DNS.NSEC3Record;
import org.xbill.DNS.Name;

/** The NSEC3 hashes of one lookup, each computed once and charged to the budget. */
final class Nsec3Hashes {
  private final Budget budget;
  private final Map<List<Object>, byte[]> known = new HashMap<>();

  Nsec3Hashes(Budget budget) {
    this.budget = budget;
  }

  byte[] of(Name name, NSEC3Record parameters) throws Failure {
    byte[] salt = parameters.getSalt() == null ? new byte[0] : parameters.getSalt();
    List<Object> id = List.of(name, parameters.getIterations(), ByteBuffer.wrap(salt));
    byte[] hash = known.get(id);
    if (hash == null) {
      budget.spend(Work.NSEC3_HASH);
      hash = Nsec3Names.hash(parameters, name);
      known.put(id, hash);
    }
    return hash;
  }
}
