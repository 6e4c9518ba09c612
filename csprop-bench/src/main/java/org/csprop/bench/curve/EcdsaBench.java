package org.csprop.bench.curve;

import java.io.IOException;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.Signature;
import java.security.SignatureException;
import java.util.ArrayList;
import java.util.List;
import org.bouncycastle.crypto.ec.CustomNamedCurves;
import org.bouncycastle.crypto.params.ECDomainParameters;
import org.bouncycastle.crypto.params.ECPublicKeyParameters;
import org.bouncycastle.crypto.signers.ECDSASigner;
import org.bouncycastle.crypto.signers.StandardDSAEncoding;
import org.bouncycastle.util.Arrays;
import org.csprop.bench.rig.Microbenchmark;
import org.csprop.bench.rig.StoredKeys;
import org.csprop.curve.Curve;
import org.csprop.curve.EcdsaKey;
import org.csprop.curve.EcdsaSignature;
import org.csprop.rsa.Hash;
import org.csprop.rsa.ProofException;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;

/**
 * One ECDSA signature of a 128-byte message, from the bytes of the DER signature and the proof to
 * the verdict. Signatures take turns, so that no branch predictor learns one by heart.
 */
public class EcdsaBench extends Microbenchmark {
  private static final int SIGNATURES = 16;

  @Param({"256", "384"})
  int bits;

  final List<byte[]> signatures = new ArrayList<>();
  final List<byte[]> proofs = new ArrayList<>();

  private final byte[] message = new byte[128];
  private Curve curve;
  private Hash hash;
  private ECDomainParameters domain;
  private byte[] coordinates;
  private byte[] encodedPoint;
  private EcdsaKey ours;
  private ECPublicKeyParameters theirs;
  private Signature jdk;
  private int turn;

  /** Signs the message, and proves each signature. */
  @Setup
  public void setUp() throws GeneralSecurityException, ProofException {
    KeyPair pair = StoredKeys.ec(bits).get();
    ours = EcdsaKey.of(pair.getPublic());
    curve = ours.curve();
    hash = curve == Curve.P256 ? Hash.SHA256 : Hash.SHA384;
    domain = new ECDomainParameters(CustomNamedCurves.getByName(curve.toString()));
    coordinates = ours.coordinates();
    encodedPoint = Arrays.prepend(coordinates, (byte) 4);
    theirs = decode();
    jdk = Signature.getInstance(hash.name() + "withECDSA");
    jdk.initSign(pair.getPrivate());
    for (int i = 0; i < SIGNATURES; i++) {
      jdk.update(message);
      signatures.add(jdk.sign());
      proofs.add(
          ours.prove(hash.digest(message), EcdsaSignature.fromDer(curve, signatures.get(i))));
    }
    jdk.initVerify(pair.getPublic());
  }

  /** The JDK's, with its verifier reused. */
  @Benchmark
  public void jdk() throws SignatureException {
    jdk.update(message);
    require(jdk.verify(nextSignature()));
  }

  /** Bouncy Castle's, with its key and the key's tables reused. */
  @Benchmark
  public void bouncyCastle() throws IOException, SignatureException {
    verify(theirs);
  }

  /** Bouncy Castle's, which first decodes a key that it has not seen. */
  @Benchmark
  public void bouncyCastleNewKey() throws IOException, SignatureException {
    verify(decode());
  }

  /** Our own verifier with no proof, as a device falls back to it. */
  @Benchmark
  public void full() throws SignatureException {
    ours.verifyInFull(hash.digest(message), EcdsaSignature.fromDer(curve, nextSignature()));
  }

  /** The check of a proof. */
  @Benchmark
  public void witness() throws SignatureException, ProofException {
    check(ours);
  }

  /** The check of a proof, which first decodes its key. */
  @Benchmark
  public void witnessNewKey() throws SignatureException, ProofException {
    check(EcdsaKey.of(curve, coordinates));
  }

  /** The gateway's work, with nothing cached. */
  @Benchmark
  public byte[] prove() throws SignatureException, ProofException {
    return proveFor(hash.digest(message));
  }

  /** The gateway's work to find that a signature is false. */
  @Benchmark
  public ProofException refuse() throws SignatureException {
    try {
      proveFor(new byte[curve.size()]);
    } catch (ProofException refusal) {
      return refusal;
    }
    throw new SignatureException("a false signature was proven");
  }

  private byte[] proveFor(byte[] digest) throws SignatureException, ProofException {
    return EcdsaKey.of(curve, coordinates)
        .prove(digest, EcdsaSignature.fromDer(curve, nextSignature()));
  }

  private void check(EcdsaKey key) throws SignatureException, ProofException {
    EcdsaSignature signature = EcdsaSignature.fromDer(curve, nextSignature());
    key.verify(hash.digest(message), signature, proofs.get(turn));
  }

  private void verify(ECPublicKeyParameters key) throws IOException, SignatureException {
    BigInteger[] pair = StandardDSAEncoding.INSTANCE.decode(domain.getN(), nextSignature());
    ECDSASigner signer = new ECDSASigner();
    signer.init(false, key);
    require(signer.verifySignature(hash.digest(message), pair[0], pair[1]));
  }

  private ECPublicKeyParameters decode() {
    return new ECPublicKeyParameters(domain.getCurve().decodePoint(encodedPoint), domain);
  }

  private byte[] nextSignature() {
    turn = (turn + 1) % SIGNATURES;
    return signatures.get(turn);
  }
}
