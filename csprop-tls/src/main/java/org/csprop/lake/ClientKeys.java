package org.csprop.lake;

import java.math.BigInteger;
import java.security.SecureRandom;
import java.security.interfaces.RSAPrivateCrtKey;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.csprop.rsa.SignaturePropagation;
import org.jspecify.annotations.Nullable;

/** A client's own RSA key, which needs no certificate and is replaced when it is old. */
final class ClientKeys implements Supplier<RSAPrivateCrtKey> {
  private static final int BITS = 2048;

  /** It makes the server's encryption two multiplications. OAEP is sound with it. */
  private static final BigInteger EXPONENT = BigInteger.valueOf(3);

  private final Duration lifetime;
  private final SecureRandom random;
  private @Nullable RSAPrivateCrtKey key;

  ClientKeys(Duration lifetime, SecureRandom random) {
    this.lifetime = lifetime;
    this.random = random;
  }

  @Override
  public synchronized RSAPrivateCrtKey get() {
    if (key != null) {
      return key;
    }
    RSAPrivateCrtKey made =
        (RSAPrivateCrtKey) SignaturePropagation.keyGen(BITS, EXPONENT, random).getPrivate();
    if (!lifetime.isZero()) {
      key = made;
      // By a timer, so that a client that has gone quiet does not keep what opens its past.
      CompletableFuture.delayedExecutor(lifetime.toMillis(), TimeUnit.MILLISECONDS, Runnable::run)
          .execute(this::forget);
    }
    return made;
  }

  private synchronized void forget() {
    key = null;
  }
}
