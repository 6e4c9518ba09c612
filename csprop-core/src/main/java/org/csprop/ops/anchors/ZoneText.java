package org.csprop.ops.anchors;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.xbill.DNS.Master;
import org.xbill.DNS.Name;
import org.xbill.DNS.Record;

/** DNS records as text. */
public final class ZoneText {
  private ZoneText() {}

  /**
   * Reads records in zone format. It follows no $INCLUDE and expands no $GENERATE.
   *
   * @param ttl for the records that have none
   * @throws IOException with the line and the cause, if the text is malformed
   */
  public static List<Record> parse(String zone, Name origin, long ttl) throws IOException {
    List<Record> records = new ArrayList<>();
    try (Master master = new Master(new ByteArrayInputStream(zone.getBytes(UTF_8)), origin, ttl)) {
      master.disableIncludes(true);
      master.expandGenerate(false);
      for (Record record = master.nextRecord(); record != null; record = master.nextRecord()) {
        records.add(record);
      }
    } catch (IOException | RuntimeException e) {
      throw new IOException(String.valueOf(e.getMessage()).replace("<none>:", "line "), e);
    }
    return records;
  }
}
