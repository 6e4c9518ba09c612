package org.csprop.bench.results;

import static org.csprop.bench.results.JsonFile.GSON;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.csprop.bench.rig.Label;
import org.csprop.bench.rig.Workload;

/** Results as JSON, which holds every sample and can be read back, and as CSV. */
public final class ResultFiles {
  private static final String FORMAT = "csprop-results";
  private static final List<String> SIZES =
      List.of(
          Results.ALLOCATED,
          Workload.BYTES,
          Workload.ROUND_TRIPS,
          Workload.DISK_BYTES,
          Workload.CREDENTIAL_BYTES,
          Workload.TABLE_KIB);

  private ResultFiles() {}

  /** Returns the JSON. Each row also has its estimates, which are not read back. */
  public static byte[] toJson(Results results) {
    JsonArray rows = new JsonArray();
    for (Row row : results.rows()) {
      JsonObject object = GSON.toJsonTree(row).getAsJsonObject();
      object.add("micros", GSON.toJsonTree(row.micros()));
      gain(results, row).ifPresent(gain -> object.add("timesFaster", GSON.toJsonTree(gain)));
      rows.add(object);
    }
    JsonObject all = new JsonObject();
    all.add("setting", GSON.toJsonTree(results.setting));
    all.add("emulatedCycles", GSON.toJsonTree(results.emulatedCycles));
    all.add("rows", rows);
    return JsonFile.encode(FORMAT, all);
  }

  /** Reads what {@link #toJson} wrote. */
  public static Results read(Path file) throws IOException {
    return JsonFile.read(
        file,
        FORMAT,
        all -> {
          Results results = new Results(Map.of());
          JsonFile.field(all, "setting")
              .getAsJsonObject()
              .asMap()
              .forEach((name, text) -> results.setting.put(name, text.getAsString()));
          JsonFile.field(all, "emulatedCycles")
              .getAsJsonObject()
              .asMap()
              .forEach((name, count) -> results.emulatedCycles.put(name, count.getAsLong()));
          for (Row row : JsonFile.bind(JsonFile.field(all, "rows"), Row[].class)) {
            row.check();
            results.add(row);
          }
          // It fails here, not in the report, if a row's samples do not pair with its baseline's.
          results.rows().forEach(row -> gain(results, row));
          return results;
        });
  }

  /** Returns one line for each row, without the samples. */
  public static byte[] toCsv(Results results) {
    Csv csv = new Csv();
    csv.add("subject", "group", "bits", "name", "exponent", "profile", "part");
    csv.add(
        "micros",
        "microsLow",
        "microsHigh",
        "baseline",
        "timesFaster",
        "timesFasterLow",
        "timesFasterHigh");
    csv.add(SIZES.toArray()).endLine();
    for (Row row : results.rows()) {
      Label label = row.label;
      csv.add(
          label.subject,
          label.group,
          label.bits,
          label.name,
          label.exponent,
          row.profile,
          row.part);
      Estimate micros = row.micros();
      csv.add(micros.value, micros.low, micros.high);
      gain(results, row)
          .ifPresentOrElse(
              gain -> csv.add(results.baseline(label), gain.value, gain.low, gain.high),
              () -> csv.add("", "", "", ""));
      csv.add(SIZES.stream().map(row.sizes::get).toArray()).endLine();
    }
    return csv.toBytes();
  }

  private static Optional<Estimate> gain(Results results, Row row) {
    Label baseline = results.baseline(row.label);
    return row.part.equals(Row.WHOLE)
        ? results.gain(row.label, baseline, row.profile, row.part)
        : Optional.empty();
  }
}
