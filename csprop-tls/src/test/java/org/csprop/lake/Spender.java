package org.csprop.lake;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;

/** A process that prints the id of each key that it takes, as a server would send a signature. */
final class Spender {
  private Spender() {}

  public static void main(String[] args) throws IOException {
    Pool pool = Pool.open(Path.of(args[0]));
    Random random = new Random();
    while (true) {
      System.out.println("key " + HexFormat.of().formatHex(pool.take().voucher.id));
      // Slow spells keep reservations small, so that kills land in every step of making one.
      LockSupport.parkNanos(random.nextInt(4) == 0 ? 60_000_000 : 0);
    }
  }
}
