package org.csprop.dnssec.device;

import java.net.IDN;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import org.bouncycastle.util.IPAddress;
import org.csprop.ops.Printable;
import org.xbill.DNS.Name;
import org.xbill.DNS.Rcode;
import org.xbill.DNS.Record;
import org.xbill.DNS.TextParseException;
import org.xbill.DNS.Type;

/** Turns a host's two lookups into addresses to connect to. */
final class HostAddresses {
  private HostAddresses() {}

  static List<InetAddress> of(String host, BiFunction<Name, Integer, LookupResult> lookup)
      throws UnknownHostException {
    if (IPAddress.isValid(host.replaceFirst("^\\[(.*)]$", "$1").replaceFirst("(:.*)%.*", "$1"))) {
      return List.of(InetAddress.getByName(host));
    }
    Name name = parse(host);
    List<InetAddress> addresses = new ArrayList<>();
    String lack = "it has no address";
    for (int type : new int[] {Type.A, Type.AAAA}) {
      LookupResult result = lookup.apply(name, type);
      if (result.status() == Status.BOGUS) {
        throw refusal(host, "it is bogus: " + result.reason().orElseThrow());
      }
      if (result.status() == Status.ERROR) {
        lack = result.reason().orElseThrow();
      } else if (result.rcode() == Rcode.NXDOMAIN && addresses.isEmpty()) {
        throw refusal(host, "it does not exist");
      }
      for (Record record : result.answers()) {
        if (record.getType() == type) {
          // It carries the name that was asked for, which TLS checks, and never an alias's target.
          addresses.add(InetAddress.getByAddress(host, record.rdataToWireCanonical()));
        }
      }
    }
    if (addresses.isEmpty()) {
      throw refusal(host, lack);
    }
    return List.copyOf(addresses);
  }

  private static Name parse(String host) throws UnknownHostException {
    try {
      return Name.fromString(IDN.toASCII(host), Name.root);
    } catch (TextParseException | IllegalArgumentException e) {
      throw refusal(host, "it is not a host name");
    }
  }

  private static UnknownHostException refusal(String host, String why) {
    return new UnknownHostException(Printable.of(host) + ": " + why);
  }
}
