package org.csprop.arduino;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.math.BigInteger;
import java.util.List;
import java.util.Locale;
import org.csprop.rsa.Hash;
import org.csprop.testkit.Driver;
import org.csprop.testkit.Native;

/** The builds of the C++ library, which must give the same results. */
enum Build {
  /** The portable kernels, under ASan and UBSan. */
  HOST,
  /** The kernels for Linux on this processor, likewise. */
  WIDE,
  /** Those for Linux on 32 bits, likewise. */
  WIDE32,
  /** The Thumb kernels, in the emulator. */
  THUMB;

  static final String OK = "ok";
  static final List<Hash> HASHES =
      List.of(Hash.SHA1, Hash.SHA224, Hash.SHA256, Hash.SHA384, Hash.SHA512);

  /** Starts a driver that has no entropy yet. */
  Driver start(String... emulatorOptions) throws IOException {
    String kernels = this == HOST ? "" : "_" + name().toLowerCase(Locale.ROOT);
    return this != THUMB
        ? new Driver(Native.build("host/driver" + kernels).toString())
        : new Driver(
            Native.python(),
            Native.SCRIPTS.resolve("m0/serve.py"),
            Native.build("thumb/driver.elf"),
            emulatorOptions);
  }

  Driver startWithPrime() throws IOException {
    Driver driver = start();
    drawPrime(driver, 1);
    return driver;
  }

  static BigInteger drawPrime(Driver driver, int seed) {
    assertThat(driver.status("seed", entropy(seed))).isEqualTo(OK);
    List<byte[]> answer = driver.call("draw");
    assertThat(Driver.text(answer.get(0))).isEqualTo(OK);
    return new BigInteger(1, answer.get(1));
  }

  static byte[] entropy(int seed) {
    return Hash.SHA512.digest(BigInteger.valueOf(seed).toByteArray());
  }
}
