package org.csprop.dnssec.device;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.csprop.dnssec.device.RollingZone.A;
import static org.csprop.dnssec.device.RollingZone.B;
import static org.csprop.dnssec.device.RollingZone.C;
import static org.csprop.dnssec.device.RollingZone.anchors;
import static org.csprop.dnssec.device.RollingZone.day;
import static org.csprop.dnssec.device.RollingZone.revoked;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.csprop.dnssec.device.anchors.AnchorTracker;
import org.csprop.dnssec.fixture.Dns;
import org.csprop.dnssec.fixture.ZoneSigner;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.xbill.DNS.DSRecord;
import org.xbill.DNS.Name;

/** The default state: one directory, shared by validators with any anchors. */
class AnchorDirectoryTest {
  private final RollingZone zone = new RollingZone();
  @TempDir private Path home;
  private Path dir;

  @BeforeEach
  void nameTheDirectory() {
    dir = home.resolve("state/csprop");
  }

  @Test
  void theFloorOutlastsARestartInADirectoryThatOthersCannotWrite() throws IOException {
    see(anchors(A, B), 50, List.of(A));
    try (AnchorTracker restarted = open(anchors(B, A))) {
      assertThat(restarted.commonFloor()).isEqualTo(day(50));
    }
    assertThat(files()).hasSize(1);
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(dir)))
        .isEqualTo("rwx------");
  }

  @Test
  void otherAnchorsNeitherTakeNorSpoilWhatWasLearnt() throws IOException {
    rollFromAToB();
    Path own = files().get(0);
    String stored = Files.readString(own);
    try (AnchorTracker other = open(anchors(C))) {
      assertThat(trusted(other)).containsExactly(C.ds(2));
      assertThat(other.commonFloor()).isEqualTo(Instant.EPOCH);
      zone.publish(900, List.of(C));
      other.refresh(zone.device().build().settings());
    }
    assertThat(own).hasContent(stored);
    try (AnchorTracker again = open(anchors(A))) {
      assertThat(trusted(again)).containsExactly(B.ds(2));
      assertThat(again.commonFloor()).isEqualTo(day(40));
    }
  }

  @Test
  void addingAnAnchorOrAZoneKeepsTheLearntKeysAndTheFloor() throws IOException {
    rollFromAToB();
    var lan = Dns.record("lan. DS 1 8 2 " + "AB".repeat(32));
    try (AnchorTracker more = open(TrustAnchors.of(List.of(A.ds(2), C.ds(2), lan)))) {
      assertThat(trusted(more)).containsExactlyInAnyOrder(B.ds(2), C.ds(2));
      assertThat(more.commonFloor()).isEqualTo(day(40));
    }
  }

  @Test
  void withdrawingAnAnchorKeepsRevocationsAndNothingThatItVouchedFor() throws IOException {
    see(anchors(A, B), 0, List.of(revoked(A), B), C);
    see(anchors(A, B), 31, List.of(B), C);
    try (AnchorTracker fewer = open(anchors(A))) {
      assertThat(trusted(fewer)).isEmpty();
    }
  }

  @Test
  void aRevokedAnchorLendsNoLearntKeyToAValidatorThatNeverHadIt() throws IOException {
    see(anchors(A, B), 0, List.of(A), C);
    see(anchors(A, B), 31, List.of(A), C);
    see(anchors(A, B), 32, List.of(revoked(A), revoked(B), C));
    try (AnchorTracker other = open(anchors(B))) {
      assertThat(trusted(other)).isEmpty();
    }
  }

  @Test
  void aKeyThatAnotherSawRevokedIsNeverLearnt() throws IOException {
    see(anchors(A, B), 0, List.of(revoked(A), B));
    see(anchors(C), 1, List.of(C), A);
    see(anchors(C), 40, List.of(C), A);
    try (AnchorTracker managed = open(anchors(C))) {
      assertThat(trusted(managed)).containsExactly(C.ds(2));
    }
  }

  @Test
  void twoDaemonsWithTheSameAnchorsEachStoreAndTheNextStartKnowsAll() throws IOException {
    see(anchors(A, C), 0, List.of(A), B);
    try (AnchorTracker first = open(anchors(A, C));
        AnchorTracker second = open(anchors(A, C))) {
      zone.publish(31, List.of(A), B);
      first.refresh(zone.device().build().settings());
      zone.publish(32, List.of(A, revoked(C)));
      second.refresh(zone.device().build().settings());
      assertThat(List.of(first.trouble(), second.trouble())).allMatch(t -> t.isEmpty());
    }
    assertThat(files()).hasSize(2);
    try (AnchorTracker next = open(anchors(A, C))) {
      assertThat(trusted(next)).containsExactlyInAnyOrder(A.ds(2), B.ds(2));
      assertThat(next.commonFloor()).isEqualTo(day(32));
    }
  }

  @Test
  void aHoldDownThatANewerSetEndedDoesNotComeBack() throws IOException {
    see(anchors(A), 0, List.of(A), B);
    try (AnchorTracker first = open(anchors(A))) {
      assertThat(first.commonFloor()).isEqualTo(day(0));
      see(anchors(A), 10, List.of(A));
    }
    see(anchors(A), 31, List.of(A), B);
    try (AnchorTracker next = open(anchors(A))) {
      assertThat(trusted(next)).containsExactly(A.ds(2));
    }
  }

  @Test
  void onlyItsOwnDamagedFileStopsAValidator() throws IOException {
    see(anchors(A), 0, List.of(A));
    Path own = Files.writeString(files().get(0), "csprop-anchors 1\n");
    see(anchors(B), 0, List.of(B));
    assertThatIOException()
        .isThrownBy(() -> open(anchors(A)))
        .withMessageContainingAll(own.toString(), "damaged");
    assertThat(own).hasContent("csprop-anchors 1\n");
  }

  @Test
  void withNoDirectoryTheFloorAndRevocationsAreKeptInMemory() throws IOException {
    Files.writeString(home.resolve("state"), "a file in the way");
    try (AnchorTracker managed = open(anchors(A, B))) {
      zone.publish(50, List.of(revoked(A), B));
      managed.refresh(zone.device().build().settings());
      assertThat(trusted(managed)).containsExactly(B.ds(2));
      assertThat(managed.commonFloor()).isEqualTo(day(50));
    }
  }

  @Test
  void anAnchorThatAReloadAddsIsNotTrustedIfAnotherFileHasItRevoked() throws IOException {
    rollFromAToB();
    try (AnchorTracker managed = open(anchors(C))) {
      managed.configure(anchors(A, C).set);
      assertThat(trusted(managed)).containsExactlyInAnyOrder(B.ds(2), C.ds(2));
      assertThat(managed.current().floors.at(Name.root)).isEqualTo(day(40));
    }
  }

  private void rollFromAToB() throws IOException {
    see(anchors(A), 0, List.of(A), B);
    see(anchors(A), 31, List.of(A), B);
    see(anchors(A), 40, List.of(revoked(A), B));
  }

  /** Starts a validator, shows it one set and stops it. */
  private void see(TrustAnchors configured, int day, List<ZoneSigner> signers, ZoneSigner... others)
      throws IOException {
    try (AnchorTracker managed = open(configured)) {
      zone.publish(day, signers, others);
      managed.refresh(zone.device().build().settings());
      assertThat(managed.trouble()).isEmpty();
    }
  }

  private AnchorTracker open(TrustAnchors configured) throws IOException {
    return AnchorTracker.openIn(dir, configured.set);
  }

  private List<Path> files() throws IOException {
    try (Stream<Path> files = Files.list(dir)) {
      return files.filter(file -> file.toString().endsWith(".state")).toList();
    }
  }

  private static List<DSRecord> trusted(AnchorTracker managed) {
    return managed.current().at(Name.root);
  }
}
