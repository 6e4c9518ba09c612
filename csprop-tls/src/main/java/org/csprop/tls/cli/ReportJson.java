package org.csprop.tls.cli;

import com.google.gson.JsonObject;
import org.csprop.rsa.Check;
import org.csprop.tls.device.HandshakeReport;

/** The fields that {@code --json} prints about a handshake. */
final class ReportJson {
  private ReportJson() {}

  static JsonObject add(JsonObject out, HandshakeReport report) {
    JsonObject checks = new JsonObject();
    for (Check check : Check.values()) {
      checks.addProperty(check.toString(), report.checks(check));
    }
    out.addProperty("protocol", report.protocol());
    out.addProperty("cipherSuite", report.cipherSuite());
    out.add("checks", checks);
    out.addProperty("encryption", report.encryption().toString());
    out.addProperty("gatewayRoundTrips", report.gatewayRoundTrips());
    return out;
  }
}
