package org.csprop.dnssec.device;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.csprop.dnssec.device.RollingZone.A;
import static org.csprop.dnssec.device.RollingZone.B;
import static org.csprop.dnssec.device.RollingZone.C;
import static org.csprop.dnssec.device.RollingZone.anchors;
import static org.csprop.dnssec.device.RollingZone.revoked;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.assertj.core.api.Assertions;
import org.csprop.dnssec.device.anchors.AnchorState;
import org.csprop.dnssec.device.anchors.AnchorStateFormat;
import org.csprop.dnssec.fixture.Dns;
import org.csprop.dnssec.fixture.ZoneSigner;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.xbill.DNS.DSRecord;
import org.xbill.DNS.Name;
import org.xbill.DNS.Record;
import org.xbill.DNS.Type;

/** The state file: its format, and what may and may not happen to it. */
class AnchorStoreTest {
  /** Devices hold files like this one, so it must open in every later release. Never edit it. */
  static final String VERSION_1 =
      Assertions.contentOf(AnchorStoreTest.class.getResource("anchors-v1.state"), UTF_8);

  private final RollingZone zone = new RollingZone();
  @TempDir Path dir;
  private Path file;

  @BeforeEach
  void nameTheFile() {
    file = dir.resolve("state");
  }

  @Test
  void theStoredSampleOpensAsPeopleSaveIt() throws IOException {
    for (byte[] saved :
        List.of(
            VERSION_1.getBytes(UTF_8),
            ("\ufeff; saved\n" + VERSION_1).replace("\n", " \r\n\r\n").getBytes(UTF_8),
            VERSION_1.toUpperCase(Locale.ROOT).replace(' ', '\t').strip().getBytes(UTF_16))) {
      Files.write(file, saved);
      try (ManagedAnchors managed = ManagedAnchors.open(file, TrustAnchors.root())) {
        assertThat(managed.current().set.at(Name.root))
            .isEqualTo(TrustAnchors.read(file).set.at(Name.root))
            .map(DSRecord::getFootprint)
            .containsExactly(20326, 38696, 9011);
        assertThat(managed.current().set.at(Dns.name("lan"))).isEmpty();
      }
      assertThat(file).hasBinaryContent(saved);
    }
    AnchorState state = AnchorStateFormat.parse(VERSION_1);
    assertThat(state.commonFloor()).isEqualTo(Instant.parse("2026-12-01T00:00:00Z"));
    assertThat(AnchorStateFormat.format(state)).isEqualTo(VERSION_1);
  }

  @Test
  void everyCutAndEveryChangedWordIsRefused() {
    String bare = VERSION_1.replaceAll(" *#.*", "").strip();
    for (int i = 0; i < bare.length(); i++) {
      String cut = bare.substring(0, i);
      assertThatIllegalArgumentException().isThrownBy(() -> TrustAnchors.parse(cut));
      if (!Character.isWhitespace(bare.charAt(i))) {
        String changed = cut + (bare.charAt(i) == '2' ? '3' : '2') + bare.substring(i + 1);
        assertThatIllegalArgumentException().isThrownBy(() -> TrustAnchors.parse(changed));
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "(?s).*, '', not an anchor state file",
    "(?s).+, . DS 1 8 2 ABCD, not an anchor state file",
    "anchors 1, anchors 2, version 2",
    "sha256 .*, '', damaged",
    "pending, valid, damaged"
  })
  void aFileThatIsNoGoodStateIsLeftAlone(String pattern, String replacement, String cause)
      throws IOException {
    String text = VERSION_1.replaceFirst(pattern, replacement);
    Files.writeString(file, text);
    assertThatIOException()
        .isThrownBy(() -> ManagedAnchors.open(file, TrustAnchors.root()))
        .withMessageContainingAll("state: ", cause);
    assertThat(file).hasContent(text);
    assertThat(dir.toFile().list()).containsExactly("state");
  }

  @Test
  void aPathThatCannotHoldAStateIsNamed() throws IOException {
    assertRefused(dir, anchors(A), "not a regular file");
    assertRefused(dir.resolve("no/state"), anchors(A), "does not exist; create it");
    assertRefused(Files.createSymbolicLink(file, dir.resolve("gone")), anchors(A), "a link");
  }

  @Test
  void aConfigurationPastTheLimitsIsRefused() {
    var zones = IntStream.range(0, 1025).mapToObj(i -> ds("z" + i + ".", 1)).toList();
    assertRefused(file, TrustAnchors.of(zones), "1024 zones");
    var keys = IntStream.range(0, 17).mapToObj(i -> ds(".", i)).toList();
    assertRefused(file, TrustAnchors.of(keys), "16 anchors");
    assertThat(file).doesNotExist();
  }

  @ParameterizedTest
  @ValueSource(strings = {"\\035a.", "\\047/a.", "\\;a.", "A\\032\\035b\\200."})
  void aNameThatLooksLikeACommentIsKept(String name) throws IOException {
    Record anchor = ds(name, 1);
    ManagedAnchors.open(file, TrustAnchors.of(List.of(anchor))).close();
    assertThat(TrustAnchors.read(file).set.at(anchor.getName())).containsExactly((DSRecord) anchor);
  }

  @Test
  void aFileHasOneOwnerByAnyName() throws IOException {
    ManagedAnchors first = ManagedAnchors.open(file, anchors(A));
    Path link = Files.createSymbolicLink(dir.resolve("link"), file);
    assertRefused(link, anchors(B), "in use");
    first.close();
    ManagedAnchors.open(link, anchors(B)).close();
    zone.publish(0, List.of(A));
    first.refresh(zone.device().build());
    assertThat(link).isSymbolicLink();
    assertThat(TrustAnchors.read(file).set.at(Name.root)).containsExactly(B.ds(2));
  }

  @Test
  void aFreshSignatureAloneIsStoredAtMostDaily() throws IOException {
    try (ManagedAnchors managed = ManagedAnchors.open(file, anchors(A))) {
      FileTime untouched = FileTime.fromMillis(0);
      for (int hours : new int[] {0, 1, 23, 24}) {
        Files.setLastModifiedTime(file, untouched);
        zone.now = RollingZone.day(0).plus(Duration.ofHours(hours));
        zone.served = A.signed(List.of(A.key()), zone.now, zone.now.plus(zone.validity));
        managed.refresh(zone.device().build());
        assertThat(managed.floor()).isEqualTo(zone.now);
        assertThat(Files.getLastModifiedTime(file).equals(untouched)).isEqualTo(hours % 24 != 0);
      }
    }
  }

  @Test
  void aRevocationThatCannotBeStoredCountsAndIsStoredLater() throws IOException {
    try (ManagedAnchors managed = ManagedAnchors.open(file, anchors(A, B))) {
      Files.writeString(file, "someone's notes");
      zone.publish(0, List.of(revoked(A), B));
      assertThat(managed.refresh(zone.device().build())).isEqualTo(Duration.ofMinutes(1));
      assertThat(managed.trouble().orElseThrow()).contains("cannot store");
      assertThat(managed.current().set.at(Name.root)).containsExactly(B.ds(2));
      assertThat(file).hasContent("someone's notes");

      Files.delete(file);
      managed.refresh(zone.device().build());
      assertThat(managed.trouble()).isEmpty();
      assertThat(TrustAnchors.read(file).set.at(Name.root)).containsExactly(B.ds(2));
    }
  }

  @Test
  void aFileThatCannotBeLockedIsReadAndIsWrittenOnceItCanBe() throws IOException {
    storeRevocationOf(A, 50);
    Path obstacle = blockTheLock();
    try (ManagedAnchors managed = ManagedAnchors.open(file, anchors(A, B, C))) {
      assertThat(managed.current().set.at(Name.root)).containsExactly(B.ds(2), C.ds(2));
      assertThat(managed.floor()).isEqualTo(RollingZone.day(50));

      zone.publish(51, List.of(revoked(B), C));
      managed.refresh(zone.device().build());
      assertThat(managed.trouble().orElseThrow()).contains("cannot store");
      assertThat(managed.tracker.lastFetchFailed()).isFalse();

      Files.delete(obstacle);
      managed.refresh(zone.device().build());
      assertThat(TrustAnchors.read(file).set.at(Name.root)).containsExactly(C.ds(2));
    }
  }

  @Test
  void whatAnotherStoredWhileTheFileWasNotHeldIsNotOverwritten() throws IOException {
    storeRevocationOf(A, 50);
    String withRevocation = Files.readString(file);
    Files.delete(file);
    Path obstacle = blockTheLock();
    try (ManagedAnchors managed = ManagedAnchors.open(file, anchors(A, B, C))) {
      Files.delete(obstacle);
      Files.writeString(file, withRevocation);
      zone.publish(60, List.of(A));
      managed.refresh(zone.device().build());
      assertThat(managed.trouble().orElseThrow()).contains("another validator has changed");
    }
    assertThat(file).hasContent(withRevocation);
  }

  @Test
  void aValidatorOnAStateFileTakesItsFloor() throws IOException {
    storeRevocationOf(A, 5000);
    zone.served = B.signed(List.of(B.key()));
    Validator.Builder device = Validator.through(zone.inMemory());
    assertThat(device.anchors(anchors(B)).build().lookup(".", Type.DNSKEY).reason()).isEmpty();

    device.anchors(TrustAnchors.read(file));
    assertThat(device.build().lookup(".", Type.DNSKEY).reason().orElseThrow())
        .contains("clock looks wrong", RollingZone.day(5000).toString());
    assertThat(device.at(Instant.now()).build().lookup(".", Type.DNSKEY).reason()).isEmpty();
  }

  private void storeRevocationOf(ZoneSigner key, int day) throws IOException {
    try (ManagedAnchors managed = ManagedAnchors.open(file, anchors(A, B, C))) {
      zone.publish(day, List.of(revoked(key), B, C));
      managed.refresh(zone.device().build());
    }
  }

  /** Permissions would not stop root. */
  private Path blockTheLock() throws IOException {
    Path lock = dir.resolve(".state.csprop-lock");
    Files.delete(lock);
    return Files.createDirectory(lock);
  }

  private static Record ds(String zone, int tag) {
    return Dns.record(zone + " DS " + tag + " 8 2 " + "AB".repeat(32));
  }

  private static void assertRefused(Path path, TrustAnchors configured, String cause) {
    assertThatIOException()
        .isThrownBy(() -> ManagedAnchors.open(path, configured))
        .withMessageContaining(cause);
  }
}
