package org.csprop.dnssec.gateway;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.csprop.dnssec.gateway.iterate.Delegation;
import org.csprop.ops.Printable;
import org.csprop.ops.anchors.ZoneText;
import org.csprop.ops.io.InputFile;
import org.xbill.DNS.Name;
import org.xbill.DNS.Record;

/** The root servers' addresses, where iteration starts. Immutable. */
public final class RootHints {
  private static final int MAX_FILE_BYTES = 64 << 10;

  private final List<InetAddress> addresses;

  RootHints(List<InetAddress> addresses) {
    this.addresses = List.copyOf(addresses);
  }

  /**
   * Reads a file in the format of IANA's {@code named.root}: the root's NS records, and their
   * names' A and AAAA records. Other records are ignored.
   *
   * @throws IOException with the cause, if it is malformed or gives no root server an address
   */
  public static RootHints read(Path file) throws IOException {
    List<Record> records = parse(file, InputFile.text(file, MAX_FILE_BYTES));
    Set<Name> servers =
        Delegation.servers(records.stream().filter(record -> record.getName().equals(Name.root)));
    if (servers.isEmpty()) {
      throw new IOException(
          file + " has no NS record for the root; write one like '. NS a.root-servers.net.'");
    }
    List<InetAddress> addresses =
        Delegation.addresses(records.stream().filter(r -> servers.contains(r.getName())));
    if (addresses.isEmpty()) {
      throw new IOException(
          file + " gives no root server an address; add an A or AAAA record for each NS name");
    }
    return new RootHints(addresses);
  }

  /** Returns the addresses, in the file's order. */
  public List<InetAddress> addresses() {
    return addresses;
  }

  private static List<Record> parse(Path file, String text) throws IOException {
    try {
      return ZoneText.parse(text.replaceAll("(?m)(^|[ \\t])#.*", ""), Name.root, 0);
    } catch (IOException e) {
      throw new IOException(file + " is not in the format of named.root: " + Printable.of(e), e);
    }
  }
}
