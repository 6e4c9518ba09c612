package org.csprop.dnssec.wire;

import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** What a responder tells its server about one reply. It is not API. */
public final class ReuseTerms {
  /** See {@link Query#allowReuse}. */
  public long seconds;

  /** Says, whenever it is asked, for how much longer the reply may be given past its TTL. */
  public @Nullable LongSupplier staleSeconds;

  /**
   * Whether the answer's addresses are one set of each type, to give in another order each time.
   */
  public boolean rotatesAddresses;

  /** Whether the reply is a failure to get any answer, in whose place a stale one may go. */
  public boolean isUnanswered;

  /** Whether a forgery came for the question, after which no earlier answer may be given stale. */
  public boolean isBogus;

  ReuseTerms() {}
}
