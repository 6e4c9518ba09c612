package org.csprop.dnssec.device;

/** Caps the work that one lookup can be made to do, by a gateway or by a hostile zone. */
final class Budget {
  /** The kinds of work, each with its cap. */
  enum Work {
    QUERY(64, "queries"),
    ALIAS(16, "aliases"),
    SIGNATURE(128, "signature checks"),
    FAILED_SIGNATURE(8, "failed signature checks"),
    DENIAL_RECORD(256, "NSEC and NSEC3 records"),
    NSEC3_HASH(256, "NSEC3 hashes");

    private final int cap;
    private final String label;

    Work(int cap, String label) {
      this.cap = cap;
      this.label = label;
    }
  }

  private static final int KINDS = Work.values().length;

  @SuppressWarnings("EnumOrdinal") // Counters, indexed by kind.
  private static int index(Work work) {
    return work.ordinal();
  }

  private final int[] spent = new int[KINDS];

  void spend(Work work) throws Failure {
    if (spent(work) == work.cap) {
      String reason = "the lookup needs more than " + work.cap + " " + work.label;
      throw work == Work.ALIAS ? Failure.error(reason + "; they may loop") : Failure.bogus(reason);
    }
    spent[index(work)]++;
  }

  int spent(Work work) {
    return spent[index(work)];
  }
}
