package org.csprop.tls.cli;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.csprop.lake.Pool;
import org.csprop.lake.Stock;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "status",
    description = "Says how many keys a pool has left, and exits with 1 if it has none.",
    footer = {"%nExample:", "  java -jar csprop-tls.jar lake status --pool pool --json"})
final class LakeStatusCommand implements Callable<Integer> {
  @Spec CommandSpec spec;

  @Option(names = "--pool", required = true, paramLabel = "DIR", description = "The pool.")
  Path directory;

  @Option(names = "--json", description = "Print one JSON object.")
  boolean json;

  @Override
  public Integer call() throws IOException {
    Stock stock;
    try (Pool pool = Pool.open(directory)) {
      stock = pool.stock();
    }
    warn(spec, stock);
    PrintWriter out = spec.commandLine().getOut();
    Optional<String> expiry = stock.lastExpiry().map(Instant::toString);
    if (json) {
      JsonObject object = new JsonObject();
      object.addProperty("keys", stock.keys());
      object.addProperty("lastExpiry", expiry.orElse(null));
      out.println(object);
    } else {
      out.println(
          stock.keys() + " keys left" + expiry.map("; the last expires at "::concat).orElse(""));
    }
    return stock.keys() == 0 ? 1 : 0;
  }

  static void warn(CommandSpec spec, Stock stock) {
    stock.problems().forEach(line -> spec.commandLine().getErr().println("warning: " + line));
  }
}
