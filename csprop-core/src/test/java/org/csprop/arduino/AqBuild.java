package org.csprop.arduino;

import java.io.IOException;
import org.csprop.testkit.Driver;
import org.csprop.testkit.Native;

/** The builds of AQ's driver, which must give the same results. */
enum AqBuild {
  /** The portable kernels, under ASan and UBSan. */
  HOST,
  /** The Thumb kernels, in the emulator. */
  THUMB,
  /** The AVR's kernels, in simavr. It has room for only one table. */
  AVR;

  AqBoard start(String... emulatorOptions) throws IOException {
    AqNodes.writeDriversHeaders();
    return new AqBoard(
        switch (this) {
          case HOST -> new Driver(Native.build("host/aq_driver").toString());
          case THUMB ->
              new Driver(
                  Native.python(),
                  Native.SCRIPTS.resolve("m0/serve.py"),
                  Native.build("thumb/aq_driver.elf"),
                  emulatorOptions);
          case AVR ->
              new Driver(Mega.simulator(), Native.build("avr/aq_driver.elf"), emulatorOptions);
        });
  }

  /** Starts a driver that has the general table. On the AVR it has no other. */
  AqBoard startWithGeneralTable() throws IOException {
    if (this != AVR) {
      return start();
    }
    AqNodes.writeDriversHeaders();
    return new AqBoard(new Driver(Mega.simulator(), Native.build("avr/aq_general_driver.elf")));
  }
}
