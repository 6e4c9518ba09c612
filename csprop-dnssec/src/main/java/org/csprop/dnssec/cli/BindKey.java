package org.csprop.dnssec.cli;

import java.math.BigInteger;
import java.security.KeyPair;
import java.security.interfaces.RSAPrivateCrtKey;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import java.util.Locale;
import org.bouncycastle.util.BigIntegers;
import org.xbill.DNS.DClass;
import org.xbill.DNS.DNSKEYRecord;
import org.xbill.DNS.DNSSEC.Algorithm;
import org.xbill.DNS.DNSSEC.DNSSECException;
import org.xbill.DNS.Name;

/** A zone's key in the two files that BIND and ldns read (Private-key-format v1.3). */
final class BindKey {
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("yyyyMMddHHmmss").withZone(ZoneOffset.UTC);

  private final DNSKEYRecord record;
  private final RSAPrivateCrtKey secret;
  private final boolean ksk;
  private final String created;

  BindKey(Name zone, boolean ksk, KeyPair pair, Instant now) throws DNSSECException {
    int flags = DNSKEYRecord.Flags.ZONE_KEY | (ksk ? DNSKEYRecord.Flags.SEP_KEY : 0);
    record =
        new DNSKEYRecord(
            zone,
            DClass.IN,
            0,
            flags,
            DNSKEYRecord.Protocol.DNSSEC,
            Algorithm.RSASHA256,
            pair.getPublic());
    secret = (RSAPrivateCrtKey) pair.getPrivate();
    this.ksk = ksk;
    created = TIME.format(now);
  }

  /** Returns {@code K<zone>+008+<tag>}, with anything unsafe in a file name as %XX. */
  String baseName() {
    Name zone = record.getName();
    StringBuilder name = new StringBuilder(zone.equals(Name.root) ? "K." : "K");
    for (int i = 0; i < zone.labels() - 1; i++) {
      byte[] label = zone.getLabel(i);
      for (int j = 1; j < label.length; j++) {
        String character = String.valueOf((char) (label[j] & 0xff));
        name.append(
            character.matches("[a-z0-9_-]") ? character : String.format("%%%02X", label[j]));
      }
      name.append('.');
    }
    return name + String.format(Locale.ROOT, "+008+%05d", record.getFootprint());
  }

  String publicFile() {
    String role = ksk ? "Key-signing" : "Zone-signing";
    return ("; " + role + " key " + record.getFootprint() + " of " + record.getName() + "\n")
        + (record.getName() + " IN DNSKEY " + record.rdataToString() + "\n");
  }

  String privateFile() {
    return "Private-key-format: v1.3\nAlgorithm: 8 (RSASHA256)\n"
        + field("Modulus", secret.getModulus())
        + field("PublicExponent", secret.getPublicExponent())
        + field("PrivateExponent", secret.getPrivateExponent())
        + field("Prime1", secret.getPrimeP())
        + field("Prime2", secret.getPrimeQ())
        + field("Exponent1", secret.getPrimeExponentP())
        + field("Exponent2", secret.getPrimeExponentQ())
        + field("Coefficient", secret.getCrtCoefficient())
        + ("Created: " + created + "\nPublish: " + created + "\nActivate: " + created + "\n");
  }

  private static String field(String label, BigInteger value) {
    byte[] bytes = BigIntegers.asUnsignedByteArray(value);
    return label + ": " + Base64.getEncoder().encodeToString(bytes) + "\n";
  }
}
