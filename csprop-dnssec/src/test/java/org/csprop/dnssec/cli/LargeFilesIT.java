package org.csprop.dnssec.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.csprop.dnssec.survey.BundleReader;
import org.csprop.testkit.Daemon;
import org.csprop.testkit.Run;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The jars in a small heap, with large input and nowhere to write. */
class LargeFilesIT {
  @TempDir Path dir;

  @Test
  void aLongListOfNamesFitsAndStopsAtTheFirstLostResult() throws IOException {
    Files.writeString(dir.resolve("names"), "a.b.c.d.e.f\n".repeat(300_000));
    run("validator", "lookup @127.0.0.1 -p " + Daemon.freePort() + " -f names >/dev/full")
        .isMistake("cannot write to stdout");
  }

  @Test
  void aSurveyRefusesAFileByItsSize() throws IOException {
    sparse("bundle", "-----BEGIN CERTIFICATE-----\n", BundleReader.MAX_BYTES + 1);
    run("resolver", "survey bundle").isMistake("larger than the limit of 16 MiB");
    sparse("zone", "; a comment\n".repeat(6000), (8L << 30) + 1);
    run("resolver", "survey zone").isMistake("larger than the limit of 8 GiB");
  }

  @Test
  void aMillionDelegationsFitIn64MibUnderG1() throws IOException {
    try (Writer zone = Files.newBufferedWriter(dir.resolve("zone"))) {
      zone.write("test. SOA ns. a. 1 9 9 9 9\ntest. NS ns.\n");
      for (int i = 0; i < 1_000_000; i++) {
        zone.write("d" + i + " NS a.example.\n NS b.example.\n");
        if (i % 2 == 0) {
          zone.write(" DS 1 8 1 " + "ab".repeat(20) + "\n DS 1 8 2 " + "cd".repeat(32) + "\n");
        }
      }
    }
    // G1 is the default on all but the smallest machines, and needs the most room.
    assertThat(run("-Xmx64m -XX:+UseG1GC", "resolver", "survey --json zone").ok().out())
        .contains("\"delegations\":1000000,", "\"signedDelegations\":500000,")
        .contains("\"dsRecordsByAlgorithm\":{\"8\":1000000}");
  }

  private void sparse(String name, String start, long size) throws IOException {
    try (RandomAccessFile file = new RandomAccessFile(dir.resolve(name).toFile(), "rw")) {
      file.writeBytes(start);
      file.setLength(size);
    }
  }

  private Run run(String name, String arguments) {
    return run("-Xmx24m", name, arguments);
  }

  private Run run(String heap, String name, String arguments) {
    Path jar = Path.of("target", "csprop-" + name + ".jar").toAbsolutePath();
    String line = "exec \"$0\" " + heap + " -XX:TieredStopAtLevel=1 -jar \"$1\" " + arguments;
    return Run.program(dir, "sh", "-c", line, Run.java(), jar);
  }
}
