/**
 * RSA propagation.
 *
 * <p>{@link org.csprop.rsa.SignaturePropagation} and {@link org.csprop.rsa.CiphertextPropagation}
 * are the paper's algorithms, written plainly. The tuned path works on bytes: a gateway makes a
 * {@link org.csprop.rsa.Proof} with a {@link org.csprop.rsa.Prover}, and a device checks it with a
 * {@link org.csprop.rsa.Verifier} from its {@link org.csprop.rsa.Checker}.
 */
@NullMarked
package org.csprop.rsa;

import org.jspecify.annotations.NullMarked;
