package org.csprop.bench.energy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.csprop.bench.results.Csv;
import org.csprop.bench.results.JsonFile;
import org.csprop.bench.rig.Label;

/** The energy of each workload, by a meter's log. */
public final class Energy {
  private static final String FORMAT = "csprop-energy";

  /** How the log was read and lined up, in words. */
  public final String method;

  /** The workloads, in the order that they ran. */
  public final List<Use> uses;

  /** One workload's figures. */
  public static final class Use {
    /** Its name. */
    public final Label label;

    /** How often it ran. */
    public final long operations;

    /** The mean power while it was held. */
    public final double watts;

    /** The mean power of the idle spells on either side. */
    public final double idleWatts;

    /** The whole machine's energy for one operation. */
    public final double millijoules;

    /** The share of that which an idle machine would not have used. */
    public final double millijoulesAboveIdle;

    Use(Schedule.Hold hold, double watts, double idleWatts) {
      double millisEach = 1000 * (hold.end - hold.start) / hold.operations;
      label = hold.label;
      operations = hold.operations;
      this.watts = watts;
      this.idleWatts = idleWatts;
      millijoules = watts * millisEach;
      millijoulesAboveIdle = (watts - idleWatts) * millisEach;
    }
  }

  Energy(String method, List<Use> uses) {
    this.method = method;
    this.uses = uses;
  }

  /** Reads what {@link #toJson} wrote. */
  public static Energy read(Path file) throws IOException {
    return JsonFile.read(
        file,
        FORMAT,
        object -> {
          Energy read = JsonFile.bind(object, Energy.class);
          read.uses.forEach(
              use ->
                  Stream.of(use.label.subject, use.label.group, use.label.name)
                      .forEach(Objects::requireNonNull));
          return new Energy(Objects.requireNonNull(read.method), read.uses);
        });
  }

  /** Returns its JSON file's content. */
  public byte[] toJson() {
    return JsonFile.encode(FORMAT, JsonFile.GSON.toJsonTree(this).getAsJsonObject());
  }

  /** Returns one line for each workload. */
  public byte[] toCsv() {
    Csv csv = new Csv().add("subject", "group", "name", "exponent", "operations");
    csv.add("watts", "idleWatts", "millijoules", "millijoulesAboveIdle").endLine();
    for (Use use : uses) {
      csv.add(
          use.label.subject, use.label.group, use.label.name, use.label.exponent, use.operations);
      csv.add(use.watts, use.idleWatts, use.millijoules, use.millijoulesAboveIdle).endLine();
    }
    return csv.toBytes();
  }
}
