package org.csprop.dnssec.cli;

import com.google.gson.stream.JsonWriter;
import java.io.IOException;
import java.io.StringWriter;
import java.util.Locale;
import org.csprop.dnssec.device.Link;
import org.csprop.dnssec.device.LookupResult;
import org.csprop.rsa.Check;
import org.xbill.DNS.Rcode;
import org.xbill.DNS.Record;
import org.xbill.DNS.Type;

/** A result for programs: one JSON object on one line. */
final class JsonReport {
  private JsonReport() {}

  static String of(LookupResult result, boolean trace) throws IOException {
    StringWriter text = new StringWriter();
    try (JsonWriter json = new JsonWriter(text)) {
      json.beginObject();
      json.name("name").value(result.name().toString());
      json.name("type").value(Type.string(result.type()));
      json.name("status").value(result.status().toString());
      json.name("rcode").value(Rcode.string(result.rcode()));
      json.name("answers").beginArray();
      for (Record record : result.answers()) {
        write(json, record);
      }
      json.endArray();
      json.name("reason").value(result.reason().orElse(null));
      json.name("checks").beginObject();
      for (Check check : Check.values()) {
        json.name(check.toString()).value(result.checks(check));
      }
      json.endObject();
      json.name("roundTrips").value(result.roundTrips());
      if (trace) {
        json.name("trace").beginArray();
        for (Link link : result.links()) {
          write(json, link);
        }
        json.endArray();
      }
      json.endObject();
    }
    return text.toString();
  }

  private static void write(JsonWriter json, Record record) throws IOException {
    json.beginObject();
    json.name("name").value(record.getName().toString());
    json.name("type").value(Type.string(record.getType()));
    json.name("ttl").value(record.getTTL());
    json.name("data").value(record.rdataToString());
    json.endObject();
  }

  private static void write(JsonWriter json, Link link) throws IOException {
    json.beginObject();
    json.name("name").value(link.name().toString());
    json.name("type").value(Type.string(link.type()));
    json.name("signer").value(link.signer().toString());
    json.name("keyTag").value(link.keyTag());
    json.name("algorithm").value(link.algorithm());
    json.name("check").value(link.check().toString());
    json.name("proof").value(link.proofState().name().toLowerCase(Locale.ROOT));
    json.name("proofBytes").value(link.proofBytes());
    json.name("nanos").value(link.cost().toNanos());
    json.endObject();
  }
}
