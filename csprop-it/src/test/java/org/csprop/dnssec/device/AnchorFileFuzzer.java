package org.csprop.dnssec.device;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.csprop.fuzz.Oracle.require;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.csprop.dnssec.device.anchors.AnchorState;
import org.csprop.dnssec.device.anchors.AnchorStateFormat;
import org.csprop.dnssec.device.anchors.HoldDown;
import org.csprop.dnssec.device.anchors.TrackedKey;
import org.csprop.dnssec.device.anchors.TrackedKey.State;
import org.csprop.dnssec.device.anchors.TrustPoint;
import org.csprop.dnssec.device.validate.AnchorSet;
import org.csprop.fuzz.Seeds;
import org.csprop.ops.Text;
import org.xbill.DNS.DClass;
import org.xbill.DNS.DNSKEYRecord;
import org.xbill.DNS.DSRecord;
import org.xbill.DNS.Name;

/**
 * Anchor files in every format, and the state file. An input is a kind and the file. One kind gets
 * a right checksum, without which little would reach the state's own parser.
 */
public final class AnchorFileFuzzer {
  private static final int AS_IS = 0;
  private static final int SEALED = 1;

  private AnchorFileFuzzer() {}

  public static void fuzzerInitialize() throws IOException {
    DSRecord ds = new TrackedKey(key(0), State.VALID).ds();
    String digest = ds.rdataToString().split(" ")[3];
    String base64 = key(0).rdataToString().split(" ")[3];
    for (String template :
        List.of(
            "# root\n. 3600 IN DS 1 RSASHA256 2 ( HEX ) ; comment\n",
            "$ORIGIN lan.\n$TTL 60\n@ NS ns\n  DNSKEY 257 3 15 B64 ;;state=2\n",
            "/* a */\n"
                + "trust-anchors { . initial-key 257 3 15 \"B64\"; lan static-ds 1 8 2 \"HEX\"; };",
            "options { a; };\ntrusted-keys { \"lan\" 257 3 15 \"B64\"; }; // b",
            "dnssec\ntrust-anchor=.,IN,1,8,2,HEX # comment\n")) {
      String text = template.replace("HEX", digest).replace("B64", base64);
      require(accepts(text), "a seed is a good file");
      Seeds.add(text.getBytes(UTF_8), AS_IS);
    }
    List<TrackedKey> keys = new ArrayList<>(List.of(new TrackedKey(ds, State.VALID)));
    HoldDown wait = HoldDown.start(HoldDown.LEAST, Seeds.NOW, Seeds.NOW);
    keys.add(new TrackedKey(key(1), State.PENDING, wait, Set.of(digest)));
    keys.add(new TrackedKey(key(2), State.REVOKED, wait, Set.of()));
    keys.add(new TrackedKey(key(3), State.MISSING));
    keys.add(new TrackedKey(key(4), State.REMOVED));
    TrustPoint root = new TrustPoint(Name.root, true, List.of(ds), keys, Seeds.NOW);
    TrustPoint dormant = TrustPoint.unknown(Name.fromString("lan."));
    String state = AnchorStateFormat.format(AnchorState.EMPTY.with(root).with(dormant));
    require(accepts(state), "a seed is a good file");
    Seeds.add(state.replace("\n", "\r\n").getBytes(UTF_16), AS_IS);
    Seeds.add(state.substring(0, state.lastIndexOf("sha256")).getBytes(UTF_8), SEALED);
  }

  public static void fuzzerTestOneInput(byte[] input) {
    if (input.length > 0) {
      String text = Text.of(Arrays.copyOfRange(input, 1, input.length));
      accepts((input[0] & 1) == AS_IS ? text : AnchorStateFormat.sealed(text + "\n"));
    }
  }

  private static boolean accepts(String text) {
    TrustAnchors anchors;
    try {
      anchors = TrustAnchors.parse(text);
    } catch (IllegalArgumentException refused) {
      require(!refused.getMessage().isBlank(), "a refusal names its cause");
      return false;
    }
    require(!anchors.set.byZone().isEmpty(), "a file that is accepted anchors a zone");
    if (AnchorStateFormat.recognises(text)) {
      checkState(AnchorStateFormat.parse(text));
    } else {
      checkConfiguration(anchors);
    }
    return true;
  }

  private static void checkConfiguration(TrustAnchors anchors) {
    String zoneFormat =
        anchors.set.byZone().values().stream()
            .flatMap(List::stream)
            .map(ds -> escaped(ds.getName()) + " IN DS " + ds.rdataToString() + "\n")
            .collect(Collectors.joining());
    require(
        sets(TrustAnchors.parse(zoneFormat).set).equals(sets(anchors.set)), "anchors read back");
    if (zoneFormat.lines().count() <= TrustPoint.MAX_LIVE_KEYS) {
      AnchorState fresh = AnchorState.EMPTY.configure(anchors.set);
      require(
          sets(fresh.anchors(null)).equals(sets(anchors.set)),
          "a new state trusts its configuration");
      checkState(fresh);
    }
  }

  private static void checkState(AnchorState state) {
    String written = AnchorStateFormat.format(state);
    AnchorState read = AnchorStateFormat.parse(written);
    require(!read.isWorthStoringOver(state), "a state reads back");
    require(AnchorStateFormat.format(read).equals(written), "a state is written the same again");
    require(
        sets(TrustAnchors.parse(written).set).equals(sets(state.anchors(null))),
        "lookups follow it");
    AnchorState restarted = state.configure(AnchorSet.root());
    require(restarted.active().size() == 1, "only the configured zones are trusted");
  }

  /** Writes every byte of a name as a number, so that none can look like syntax. */
  private static String escaped(Name name) {
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < name.labels() - 1; i++) {
      byte[] label = name.getLabel(i);
      for (int j = 1; j < label.length; j++) {
        text.append(String.format("\\%03d", label[j] & 0xff));
      }
      text.append('.');
    }
    return text.isEmpty() ? "." : text.toString();
  }

  private static Map<Name, Set<DSRecord>> sets(AnchorSet anchors) {
    Map<Name, Set<DSRecord>> sets = new HashMap<>();
    anchors.byZone().forEach((zone, records) -> sets.put(zone, Set.copyOf(records)));
    return sets;
  }

  private static DNSKEYRecord key(int number) {
    byte[] key = new byte[32];
    Arrays.fill(key, (byte) number);
    return new DNSKEYRecord(Name.root, DClass.IN, 0, 257, 3, 15, key);
  }
}
