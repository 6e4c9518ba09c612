package org.csprop.bench.results;

import static org.csprop.bench.results.JsonFile.GSON;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.csprop.bench.rig.Label;
import org.csprop.bench.rig.Workload;
import org.csprop.ops.InputFile;

/** Results as JSON, which holds every sample and can be read back, and as CSV. */
public final class ResultFiles {
  private static final String FORMAT = "csprop-results";
  private static final int MAX_EMULATED_BYTES = 1 << 20;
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
          all.getAsJsonObject("setting")
              .asMap()
              .forEach((name, text) -> results.setting.put(name, text.getAsString()));
          all.getAsJsonObject("emulatedCycles")
              .asMap()
              .forEach((name, count) -> results.emulatedCycles.put(name, count.getAsLong()));
          for (Row row : GSON.fromJson(all.get("rows"), Row[].class)) {
            row.check();
            results.add(row);
          }
          // It fails here, not in the report, if a row's samples do not pair with its baseline's.
          results.rows().forEach(row -> gain(results, row));
          return results;
        });
  }

  /** Reads the cycles that {@code scripts/bench-arduino --json} prints. */
  public static Map<String, Long> readEmulated(Path file) throws IOException {
    Map<String, Long> cycles = new LinkedHashMap<>();
    try {
      InputFile.text(file, MAX_EMULATED_BYTES)
          .lines()
          .filter(line -> !line.isBlank())
          .map(line -> JsonParser.parseString(line).getAsJsonObject())
          .forEach(row -> cycles.put(row.get("name").getAsString(), row.get("cycles").getAsLong()));
    } catch (RuntimeException e) {
      throw new IOException(file + " is not the output of scripts/bench-arduino --json", e);
    }
    return cycles;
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
