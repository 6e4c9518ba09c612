package org.csprop.dnssec.wire;

import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** What a responder tells its server about one reply. It is not API. */
public final class ReuseTerms {
  /** See {@link Query#allowReuse}. */
  public long seconds;

  /** Says, whenever it is asked, for how much longer the reply may be given past its TTL. */
  public @Nullable LongSupplier staleSeconds;

  /** The heap that this takes. */
  public int staleBytes;

  /**
   * Whether the answer's addresses are one set of each type, to give in another order each time.
   */
  public boolean rotatesAddresses;

  /** Whether the reply is a failure to get any answer, in whose place a stale one may go. */
  public boolean isUnanswered;

  /** The server's, to run when a forgery comes. No earlier answer is given stale after that. */
  public Runnable onForgery = () -> {};

  ReuseTerms() {}
}
