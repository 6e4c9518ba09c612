package org.csprop.rsa;

import java.util.Locale;

/** How a device checks a signature. Its own configuration picks this, never the gateway. */
public enum Check {
  /** Replays the gateway's quotients modulo a secret prime. Needs no small factor of e. */
  WITNESS,
  /** Raises the gateway's base to e_low. Saves work only when e has a small factor. */
  PAPER,
  /** Verifies the origin's signature with no help. */
  FULL;

  /** Returns the name as commands spell it, in lower case. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
