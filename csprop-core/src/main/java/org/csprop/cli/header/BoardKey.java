package org.csprop.cli.header;

import static org.bouncycastle.util.BigIntegers.asUnsignedByteArray;

import java.io.IOException;
import java.util.Optional;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.pkcs.PKCSObjectIdentifiers;
import org.bouncycastle.asn1.pkcs.RSAPublicKey;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.util.Arrays;
import org.csprop.curve.Curve;
import org.csprop.curve.EcdsaKey;
import org.csprop.proof.EddsaSigningKey;
import org.csprop.rsa.RsaKey;

/** Writes a public key for the Arduino library or for BearSSL. One that they refuse is refused. */
final class BoardKey {
  private static final int MAX_RSA_BITS = 4096;
  private static final String ED25519 = "1.3.101.112";
  private static final byte UNCOMPRESSED = 4;

  private BoardKey() {}

  /** Defines the header's name as a Key, an EcdsaKey, or the bytes of an Ed25519 key. */
  static void define(HeaderText out, SubjectPublicKeyInfo info) throws IOException {
    Optional<EcdsaKey> ecdsa = EcdsaKey.of(info);
    if (ecdsa.isPresent()) {
      String point = out.array("Point", ecdsa.get().coordinates());
      String curve = "csprop::k" + ecdsa.get().curve().name();
      out.add("const csprop::EcdsaKey " + out.name + "(" + curve + ", " + point + ");");
    } else if (info.getAlgorithm().getAlgorithm().getId().equals(ED25519)) {
      byte[] key = info.getPublicKeyData().getBytes();
      EddsaSigningKey.ed25519(key);
      out.array("", key);
    } else {
      String[] parts = rsa(out, "", info, "RSA, ECDSA on P-256 or P-384, or Ed25519");
      out.add("const csprop::Key " + out.name + "(" + parts[0] + ", " + parts[1] + ");");
    }
  }

  /** Adds a key's arrays, and returns the initializer of its br_x509_pkey. */
  static String forBearSsl(HeaderText out, String suffix, SubjectPublicKeyInfo info)
      throws IOException {
    Optional<EcdsaKey> ecdsa = EcdsaKey.of(info);
    if (ecdsa.isPresent()) {
      byte[] point = Arrays.prepend(ecdsa.get().coordinates(), UNCOMPRESSED);
      String curve = ecdsa.get().curve() == Curve.P256 ? "BR_EC_secp256r1" : "BR_EC_secp384r1";
      return "{BR_KEYTYPE_EC, {.ec = {"
          + curve
          + ", "
          + span(out.array(suffix + "Point", point))
          + "}}}";
    }
    String[] parts = rsa(out, suffix, info, "RSA, or ECDSA on P-256 or P-384");
    return "{BR_KEYTYPE_RSA, {.rsa = {" + span(parts[0]) + ",\n        " + span(parts[1]) + "}}}";
  }

  /** BearSSL takes pointers that are not const, and never writes through them. */
  static String span(String array) {
    return "const_cast<uint8_t*>(" + array + "), sizeof " + array;
  }

  /** Returns the names of the modulus and the exponent. */
  private static String[] rsa(
      HeaderText out, String suffix, SubjectPublicKeyInfo info, String kindsTaken)
      throws IOException {
    ASN1ObjectIdentifier id = info.getAlgorithm().getAlgorithm();
    if (!id.equals(PKCSObjectIdentifiers.rsaEncryption)
        && !id.equals(PKCSObjectIdentifiers.id_RSASSA_PSS)) {
      throw new IllegalArgumentException("a board takes only " + kindsTaken);
    }
    RSAPublicKey numbers = RSAPublicKey.getInstance(info.parsePublicKey());
    RsaKey key = RsaKey.of(numbers.getModulus(), numbers.getPublicExponent());
    if (key.bits() > MAX_RSA_BITS) {
      throw new IllegalArgumentException(
          "the key has " + key.bits() + " bits, and a board takes " + MAX_RSA_BITS + " at most");
    }
    return new String[] {
      out.array(suffix + "Modulus", asUnsignedByteArray(key.modulus())),
      out.array(suffix + "Exponent", asUnsignedByteArray(key.exponent()))
    };
  }
}
