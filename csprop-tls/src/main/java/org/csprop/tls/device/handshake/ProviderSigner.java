package org.csprop.tls.device.handshake;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.ProviderException;
import java.security.Signature;
import java.security.SignatureException;
import java.security.spec.PSSParameterSpec;
import org.bouncycastle.tls.AlertDescription;
import org.bouncycastle.tls.SignatureAndHashAlgorithm;
import org.bouncycastle.tls.TlsFatalAlert;
import org.bouncycastle.tls.crypto.TlsSigner;
import org.bouncycastle.tls.crypto.TlsStreamSigner;
import org.csprop.ops.Printable;
import org.csprop.tls.device.policy.SigningScheme;

/** Makes one signature with a key that only its provider can use, as one in a secure element. */
final class ProviderSigner implements TlsSigner, TlsStreamSigner {
  private final Signature signature;
  private final ByteArrayOutputStream message = new ByteArrayOutputStream();

  /** The JCA finds the provider that takes the key. This throws if that lacks the scheme. */
  ProviderSigner(PrivateKey key, SigningScheme scheme) throws GeneralSecurityException {
    signature = Signature.getInstance(scheme.algorithm);
    // Parameters come second, since setting them would settle on the first provider of all.
    signature.initSign(key);
    PSSParameterSpec pss = scheme.pss();
    if (pss != null) {
      signature.setParameter(pss);
    }
  }

  @Override
  public TlsStreamSigner getStreamSigner(SignatureAndHashAlgorithm algorithm) {
    return this;
  }

  @Override
  public OutputStream getOutputStream() {
    return message;
  }

  @Override
  public byte[] getSignature() throws IOException {
    try {
      signature.update(message.toByteArray());
      return signature.sign();
    } catch (SignatureException | ProviderException e) {
      throw new TlsFatalAlert(
          AlertDescription.internal_error,
          "the provider of the client's key did not sign: " + Printable.of(e),
          e);
    }
  }

  @Override
  public byte[] generateRawSignature(SignatureAndHashAlgorithm algorithm, byte[] hash)
      throws IOException {
    throw new TlsFatalAlert(AlertDescription.internal_error, "only streams are signed");
  }
}
