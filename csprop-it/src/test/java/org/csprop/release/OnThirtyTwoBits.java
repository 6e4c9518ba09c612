package org.csprop.release;

import static org.assertj.core.api.Assertions.assertThat;

import org.csprop.curve.kernel.Montgomery;
import org.csprop.rsa.kernel.Jit;
import org.csprop.testkit.ecdsa.Forgeries;
import org.csprop.testkit.ecdsa.Forgery;
import org.csprop.testkit.ecdsa.NistSignature;
import org.csprop.testkit.ecdsa.PlainCurve;
import org.csprop.testkit.ecdsa.ReferenceChecker;
import org.csprop.testkit.ecdsa.Signed;

/** Checks ECDSA proofs on the JVM that runs it, and prints which routines that JVM got. */
final class OnThirtyTwoBits {
  private OnThirtyTwoBits() {}

  public static void main(String[] args) throws Exception {
    for (NistSignature nist : NistSignature.on(PlainCurve.P256)) {
      if (nist.isValid()) {
        Signed signed = nist.signed();
        byte[] proof = signed.prove();
        signed.verify(proof);
        assertThat(ReferenceChecker.brokenRules(signed, proof)).isEmpty();
      }
    }
    for (Forgery forgery : Forgeries.all()) {
      assertThat(forgery.signed().isShownBy(forgery.proof())).as("%s", forgery).isFalse();
    }
    String kernel = Montgomery.p256().getClass().getSimpleName();
    System.out.println(kernel + ", intrinsics " + Jit.HAS_INTRINSICS);
  }
}
