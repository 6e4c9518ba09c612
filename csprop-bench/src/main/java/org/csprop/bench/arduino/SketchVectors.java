package org.csprop.bench.arduino;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.bouncycastle.crypto.Digest;
import org.bouncycastle.crypto.InvalidCipherTextException;
import org.bouncycastle.crypto.digests.SHA1Digest;
import org.bouncycastle.crypto.digests.SHA256Digest;
import org.bouncycastle.crypto.encodings.OAEPEncoding;
import org.bouncycastle.crypto.engines.RSAEngine;
import org.bouncycastle.crypto.params.Ed25519PrivateKeyParameters;
import org.bouncycastle.crypto.params.ParametersWithRandom;
import org.bouncycastle.crypto.params.RSAKeyParameters;
import org.bouncycastle.crypto.params.X25519PrivateKeyParameters;
import org.bouncycastle.crypto.params.X25519PublicKeyParameters;
import org.bouncycastle.crypto.prng.FixedSecureRandom;
import org.bouncycastle.math.ec.rfc8032.Ed25519;
import org.bouncycastle.util.Arrays;
import org.bouncycastle.util.encoders.Hex;
import org.csprop.curve.Curve;
import org.csprop.rsa.Hash;
import org.csprop.rsa.RsaKey;

/** The generated headers: the sketches' keys, proofs and expected results, and the curves. */
public final class SketchVectors {
  private static final long USUAL = 65537;
  private static final long FACTORED = 65541;
  private static final byte[] MESSAGE = "CSProp benchmark".getBytes(US_ASCII);
  private static final byte[] ENTROPY = Hash.SHA512.digest(MESSAGE);

  private SketchVectors() {}

  /** Returns each header's text by its path in the library. It is the same in every run. */
  public static Map<String, String> all() throws GeneralSecurityException {
    return Map.of(
        "examples/Benchmark/vectors.h", benchmark(),
        "examples/FirmwareManifest/manifest_vectors.h", manifest(),
        "extras/bench/curve_vectors.h", curves(),
        "src/csprop/curve/curve_constants.h", CurveConstants.header());
  }

  private static String curves() throws GeneralSecurityException {
    CppHeader out = new CppHeader("Keys, signatures and proofs on curves, for measuring only.");
    byte[] digest = Hash.SHA256.digest(MESSAGE);
    for (Curve curve : Curve.values()) {
      CurveSigner signer = new CurveSigner(curve);
      out.stored("k" + curve.name() + "Key", signer.key.coordinates());
      out.stored("k" + curve.name() + "Signature", signer.sign(digest));
      out.stored("k" + curve.name() + "Proof", signer.prove(digest));
    }
    var edwards = new Ed25519PrivateKeyParameters(digest);
    byte[] signature = new byte[Ed25519PrivateKeyParameters.SIGNATURE_SIZE];
    edwards.sign(Ed25519.Algorithm.Ed25519, null, MESSAGE, 0, MESSAGE.length, signature, 0);
    out.stored("kEd25519Key", edwards.generatePublicKey().getEncoded());
    out.stored("kEd25519Signature", signature);

    X25519PublicKeyParameters peer = new X25519PrivateKeyParameters(ENTROPY, 0).generatePublicKey();
    byte[] shared = new byte[X25519PrivateKeyParameters.SECRET_SIZE];
    new X25519PrivateKeyParameters(digest).generateSecret(peer, shared, 0);
    out.stored("kX25519Peer", peer.getEncoded());
    out.stored("kX25519Shared", shared);
    return out.toString();
  }

  private static String manifest() throws GeneralSecurityException {
    String text =
        "version=7\nsize=16\nsha256=" + Hex.toHexString(Hash.SHA256.digest(MESSAGE)) + "\n";
    Signer vendor = new Signer(2048, FACTORED);
    CppHeader out =
        new CppHeader("A sample key, whose private half anyone can derive. Use your own.");
    out.lines("const char kManifest[] =", "    \"" + text.replace("\n", "\\n") + "\";");
    out.array("kVendorModulus", vendor.modulus());
    out.array("kVendorExponent", vendor.exponent());
    out.array("kManifestProof", vendor.prove(text.getBytes(US_ASCII)));
    return out.toString();
  }

  private static String benchmark() throws GeneralSecurityException {
    CppHeader out = new CppHeader("Keys, proofs and expected ciphertexts, for measuring only.");
    out.array("kPlaintext", MESSAGE);
    out.array("kDigest", Hash.SHA256.digest(MESSAGE));
    out.array("kUsualExponent", BigInteger.valueOf(USUAL).toByteArray());
    out.array("kFactoredExponent", BigInteger.valueOf(FACTORED).toByteArray());
    out.array("kFixedEntropy", ENTROPY);
    out.lines(
        "// Anyone can read these bytes, so they protect nothing.",
        "inline bool fixedEntropy(uint8_t* out, size_t size) {",
        "  static uint8_t next = 0;",
        "  for (size_t i = 0; i < size; i++) {",
        "    out[i] = kFixedEntropy[next++ % sizeof kFixedEntropy];",
        "  }",
        "  return true;",
        "}");
    List<String> table = new ArrayList<>();
    table.add("struct Vectors {");
    table.add("  using Bytes = csprop::Bytes;");
    table.add("  constexpr Vectors(Bytes n, Bytes e, Bytes witness, Bytes encrypted)");
    table.add("      : modulus(n), exponent(e), proof(witness), ciphertext(encrypted) {}");
    table.add("  Bytes modulus, exponent, proof, ciphertext;");
    table.add("};");
    table.add("const struct { Vectors usual, factored; } kVectors[] = {");
    for (int bits : new int[] {512, 1024, 2048}) {
      table.add("    {" + addKey(out, "kUsual", bits, USUAL) + ",");
      table.add("     " + addKey(out, "kFactored", bits, FACTORED) + "},");
    }
    table.add("};");
    out.lines(table.toArray(String[]::new));
    byte[] hashed = Arrays.copyOf(new Signer(2048, USUAL).prove(MESSAGE), 1024);
    out.array("kUsualProofDigest", Hash.SHA256.digest(hashed));
    return out.toString();
  }

  /** Returns the initializer of its Vectors. */
  private static String addKey(CppHeader out, String prefix, int bits, long exponent)
      throws GeneralSecurityException {
    Signer signer = new Signer(bits, exponent);
    String modulus = prefix + "Modulus" + bits;
    String proof = prefix + "Proof" + bits;
    String ciphertext = prefix + (exponent == USUAL ? "Ciphertext" : "Partial") + bits;
    out.stored(modulus, signer.modulus());
    out.stored(proof, signer.prove(MESSAGE));
    byte[] header = ByteBuffer.allocate(Long.BYTES).putLong(3).array();
    out.stored(
        ciphertext,
        exponent == USUAL
            ? oaep(signer, signer.exponent())
            : Arrays.concatenate(header, oaep(signer, header)));
    return String.format("Vectors(%s, %sExponent, %s, %s)", modulus, prefix, proof, ciphertext);
  }

  /** Encrypts with the seed that the library first derives from the fixed entropy. */
  private static byte[] oaep(Signer signer, byte[] exponent) throws GeneralSecurityException {
    RsaKey key = signer.key;
    Digest hash = key.bits() < 1024 ? new SHA1Digest() : new SHA256Digest();
    byte[] fresh = Hash.SHA256.digest(Arrays.append(Hash.SHA256.digest(ENTROPY), (byte) 0));
    byte[] seed = new byte[hash.getDigestSize()];
    hash.update(fresh, 0, seed.length);
    hash.update(signer.modulus(), signer.modulus().length - 32, 32);
    byte[] rest = Arrays.concatenate(new byte[] {0, (byte) exponent.length}, exponent, MESSAGE);
    hash.update(rest, 0, rest.length);
    hash.doFinal(seed, 0);
    OAEPEncoding oaep = new OAEPEncoding(new RSAEngine(), hash);
    var parameters = new RSAKeyParameters(false, key.modulus(), new BigInteger(1, exponent));
    oaep.init(true, new ParametersWithRandom(parameters, new FixedSecureRandom(seed)));
    try {
      return oaep.processBlock(MESSAGE, 0, MESSAGE.length);
    } catch (InvalidCipherTextException e) {
      throw new GeneralSecurityException(e);
    }
  }
}
