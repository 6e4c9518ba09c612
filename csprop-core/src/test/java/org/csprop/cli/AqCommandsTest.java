package org.csprop.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import org.csprop.testkit.Run;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The aq commands. A word with a dot is a file in the test's directory. */
class AqCommandsTest {
  private static final String SEAL = "seal note.txt --key alice.key --to bob ";
  private static final String OPEN = "open --key bob.key --out out.txt ";
  private static final String FROM_ALICE = "--from alice --peer alice.pub ";

  @TempDir static Path dir;

  @BeforeAll
  static void provision() throws IOException {
    Files.writeString(dir.resolve("note.txt"), "21.5 degrees\n");
    aq("authority --out ca.key --public-out ca.pub").ok();
    aq("authority --out other.key --public-out other.pub").ok();
    for (String line :
        List.of("ca alice alice", "ca bob bob", "ca bob bob2", "other alice false")) {
      String issue = "issue --authority %s.key --name %s --out %s.key --public-out %<s.pub";
      aq(issue.formatted((Object[]) line.split(" "))).ok();
    }
    aq("table --key alice.key --out any.table").ok();
    aq("table --key alice.key --to bob --peer bob.pub --out bob.table").ok();
    aq("header --key alice.key --to bob --table bob.table --out node.h").ok();
    aq(SEAL + "--table bob.table --out signed.sealed").ok();
    aq(SEAL + "--table bob.table --anonymous --out anonymous.sealed").ok();
  }

  @AfterEach
  void clear() throws IOException {
    Files.deleteIfExists(dir.resolve("out.txt"));
    Files.deleteIfExists(dir.resolve("new.sealed"));
  }

  @ParameterizedTest
  @CsvSource({
    "--peer bob.pub, " + FROM_ALICE,
    "--table bob.table --peer bob.pub, " + FROM_ALICE,
    "--anonymous --peer bob.pub, --anonymous",
    "--anonymous --peer bob.pub --table any.table, --anonymous",
    "--anonymous --table bob.table, --anonymous"
  })
  void whatIsSealedOpens(String sealing, String opening) {
    aq(SEAL + "--out new.sealed " + sealing).ok();
    aq(OPEN + "new.sealed " + opening).ok();
    assertThat(dir.resolve("out.txt")).hasSameBinaryContentAs(dir.resolve("note.txt"));
  }

  @Test
  void secretsAreForTheirOwnerAloneAndNothingIsOverwritten() throws IOException {
    aq(OPEN + FROM_ALICE + "signed.sealed").ok();
    for (String secret :
        List.of("ca.key", "alice.key", "any.table", "bob.table", "node.h", "out.txt")) {
      var mode = Files.getPosixFilePermissions(dir.resolve(secret));
      assertThat(PosixFilePermissions.toString(mode)).as(secret).isEqualTo("rw-------");
    }
    String before = Files.readString(dir.resolve("ca.key"));
    for (String line :
        List.of(
            "authority --out ca.key --public-out x.pub",
            "authority --out x.key --public-out ca.key",
            "issue --authority ca.key --name x --out ca.key --public-out x.pub",
            "table --key alice.key --out ca.key",
            "header --key alice.key --to bob --peer bob.pub --out ca.key",
            SEAL + "--peer bob.pub --out ca.key",
            "open --key bob.key --anonymous --out ca.key anonymous.sealed")) {
      aq(line).isMistake("never overwritten");
    }
    aq("authority --out x.key --public-out x.key").isMistake("different files");
    assertThat(dir.resolve("ca.key")).hasContent(before);
    assertThat(dir).isDirectoryNotContaining("glob:**/x.*");
  }

  @ParameterizedTest
  @CsvSource({
    "alice, alice, 0, valid",
    "false, alice, 1, another authority",
    "bob, alice, 1, not of"
  })
  void aKeyIsCheckedOnReceipt(String file, String name, int exit, String verdict) {
    Run run = aq("check --authority ca.pub --key " + file + ".key --name " + name);
    assertThat(run.exit()).isEqualTo(exit);
    assertThat(run.out()).contains(verdict);
  }

  @Test
  void aRefusedMessageReleasesNothing() throws IOException {
    byte[] altered = Files.readAllBytes(dir.resolve("signed.sealed"));
    altered[altered.length - 1] ^= 1;
    Files.write(dir.resolve("new.sealed"), altered);
    for (String line :
        List.of(
            FROM_ALICE + "new.sealed",
            FROM_ALICE + "anonymous.sealed",
            "--from bob --peer bob2.pub signed.sealed",
            "--anonymous signed.sealed")) {
      Run run = aq(OPEN + line);
      assertThat(run.exit()).isEqualTo(1);
      assertThat(run.out() + run.err()).startsWith("refused").doesNotContain("degrees");
      assertThat(dir.resolve("out.txt")).doesNotExist();
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --key alice.key --to bob                                   | bob.pub does not exist
          --key alice.key --to bob --peer alice.pub                  | not of 'bob'
          --key bob.key --to alice --peer false.pub                  | another authority
          --key alice.pub --to bob --peer bob.pub                    | not a node's secret key
          --key note.txt --to bob --peer bob.pub                     | one PEM block
          --key alice.key --to carol --table bob.table               | not of 'carol'
          --key alice.key --to bob --table bob.table --peer bob2.pub | build a new table
          --key alice.key --to bob --table any.table --peer bob.pub  | only --anonymous
          --key bob2.key --to bob --table bob.table                  | built with another key
          --key alice.key --to bob --table note.txt                  | not an AQ key, table
          """)
  void aMistakeInSealingGetsOneLine(String arguments, String cause) {
    aq("seal note.txt --out new.sealed " + arguments).isMistake(cause);
    assertThat(dir.resolve("new.sealed")).doesNotExist();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --key alice.key --to bob                                   | bob.pub does not exist
          --key bob.key --to alice --peer false.pub                  | another authority
          --key alice.key --to carol --table bob.table               | not of 'carol'
          --key alice.key --to bob --table bob.table --peer bob2.pub | build a new table
          --key bob2.key --to bob --table any.table --peer bob.pub   | built with another key
          --key alice.key --to bob --peer bob.pub --constant a;b     | --constant takes a letter
          """)
  void aMistakeInAHeaderGetsOneLine(String arguments, String cause) {
    aq("header --out new.h " + arguments).isMistake(cause);
    assertThat(dir.resolve("new.h")).doesNotExist();
  }

  @Test
  void aNameStaysTextInAHeader() throws IOException {
    String name = "\"1??/\\*/";
    aq("issue --authority ca.key --out odd.key --public-out odd.pub --name " + name).ok();
    aq("header --key odd.key --to bob --peer bob.pub --out odd.h").ok();
    assertThat(Files.readString(dir.resolve("odd.h")))
        .contains("\n    \"\\0421\\077\\077\\057\\134\\052\\057\",\n");
  }

  @Test
  void openingNeedsToBeToldWhoSealed() {
    aq(OPEN + "signed.sealed").isMistake("--from NAME or --anonymous");
    aq(OPEN + "--anonymous --peer alice.pub anonymous.sealed").isMistake("--from NAME");
  }

  @Test
  void aKeyReadsAsPeopleSaveIt() throws IOException {
    String saved = "\ufeff# Alice\n\n" + Files.readString(dir.resolve("alice.key"));
    Files.writeString(dir.resolve("saved.key"), saved.replace("\n", "\r\n"));
    aq("check --authority ca.pub --name alice --key saved.key").ok();
  }

  private static Run aq(String line) {
    Object[] words =
        Arrays.stream(line.strip().split(" +"))
            .map(word -> word.contains(".") ? dir.resolve(word) : word)
            .toArray();
    return Run.inProcess(new CspropMain(), "aq", words);
  }
}
