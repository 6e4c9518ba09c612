package org.csprop.dnssec.device.daemon;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Logs when a trouble starts, changes and ends. A change that finds no room is logged by a later
 * round, if it still holds. Only one thread may call this.
 */
final class StateLog {
  private final LogRation lines;
  private final Map<String, String> logged = new HashMap<>();
  private final Set<String> inRound = new HashSet<>();

  StateLog(LogRation lines) {
    this.lines = lines;
  }

  /** Notes one subject's trouble, or that it has none. Either text follows its name in a line. */
  void note(String subject, @Nullable String trouble, String whenOver) {
    inRound.add(subject);
    if (!Objects.equals(trouble, logged.get(subject))
        && lines.offer(subject + " " + (trouble != null ? trouble : whenOver))) {
      logged.compute(subject, (same, last) -> trouble);
    }
  }

  /** Forgets the subjects that were not noted since the last round, like a gateway that left. */
  void endRound() {
    logged.keySet().retainAll(inRound);
    inRound.clear();
  }
}
