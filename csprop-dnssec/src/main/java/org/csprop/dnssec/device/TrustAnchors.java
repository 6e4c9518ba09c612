package org.csprop.dnssec.device;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import org.csprop.dnssec.device.anchors.AnchorStateFormat;
import org.csprop.dnssec.device.validate.AnchorSet;
import org.csprop.ops.anchors.AnchorFormats;
import org.csprop.ops.io.InputFile;
import org.jspecify.annotations.Nullable;
import org.xbill.DNS.Record;

/** The keys that a device trusts from the start. Covers at least one zone. Immutable. */
public final class TrustAnchors {
  final AnchorSet set;

  TrustAnchors(AnchorSet set) {
    this.set = set;
  }

  /** Returns the built-in anchors of the DNS root, with key tags 20326 and 38696. */
  public static TrustAnchors root() {
    return new TrustAnchors(AnchorSet.root());
  }

  /**
   * Takes the DS and DNSKEY records among these.
   *
   * @throws IllegalArgumentException if there are none, or if a zone has only unusable ones
   */
  public static TrustAnchors of(Collection<? extends Record> records) {
    return new TrustAnchors(new AnchorSet(records));
  }

  /**
   * Reads zone-format DS or DNSKEY records, a BIND {@code trust-anchors} block, dnsmasq {@code
   * trust-anchor=} lines, or the trusted keys and the clock floor in a state file of {@link
   * ManagedAnchors}.
   *
   * @throws IllegalArgumentException with the line and the cause, if the text is none of these
   */
  public static TrustAnchors parse(String text) {
    return parse(text, null);
  }

  private static TrustAnchors parse(String text, @Nullable Path file) {
    return AnchorStateFormat.recognises(text)
        ? new TrustAnchors(AnchorStateFormat.parse(text).anchors(file))
        : of(AnchorFormats.parse(text));
  }

  /** Reads a file of up to 1 MiB as {@link #parse} does. */
  public static TrustAnchors read(Path file) throws IOException {
    try {
      return parse(InputFile.text(file, AnchorFormats.MAX_FILE_BYTES), file);
    } catch (IllegalArgumentException e) {
      throw new IOException(file + ": " + e.getMessage(), e);
    }
  }
}
