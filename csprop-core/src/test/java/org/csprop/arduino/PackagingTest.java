package org.csprop.arduino;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.csprop.testkit.Native;
import org.csprop.testkit.Needs;
import org.csprop.testkit.Run;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the Arduino IDE and PlatformIO read beside the source. */
class PackagingTest {
  @TempDir Path dir;

  @Test
  void theZipHasTheLayoutOfALibrary() throws IOException {
    Needs.program("zip");
    String path =
        Run.program(dir, Native.SCRIPTS.resolve("arduino-zip").toString(), ".").ok().out();
    try (ZipFile zip = new ZipFile(path.strip())) {
      assertThat(zip.stream().map(ZipEntry::getName).map(name -> name.split("/")[1]).distinct())
          .containsExactlyInAnyOrder(
              "README.md", "keywords.txt", "library.json", "library.properties", "src", "examples");
    }
  }

  /** A release has the library only as this zip. */
  @Test
  void theZipLeavesOutTheSecretsInAnExamplesFolder() throws IOException {
    Needs.program("zip");
    Run.program(dir, "mkdir", "arduino", "scripts").ok();
    Run.program(dir, "cp", "-R", Native.LIBRARY, "arduino/CSProp").ok();
    Run.program(dir, "cp", Native.SCRIPTS.resolve("arduino-zip"), "scripts").ok();
    List<String> clean = namesInZip();
    assertThat(clean).contains("CSProp/examples/SealedSensor/SealedSensor.ino");

    Path example = dir.resolve("arduino/CSProp/examples/SealedSensor");
    AqNodes.writeFiles(example);
    AqNodes.writeHeader(example, "General", "kNode", example.resolve("my sensor.h"));
    for (String name : List.of("node.h", "node.h~", "SealedSensor.ino.hex")) {
      Files.writeString(example.resolve(name), "secret");
    }
    assertThat(namesInZip()).hasSameElementsAs(clean);
  }

  @Test
  void gitIgnoresANodesHeader() throws IOException {
    Needs.program("git");
    Files.copy(Native.SCRIPTS.resolve("../.gitignore"), dir.resolve(".gitignore"));
    Run.program(dir, "git", "init", "--quiet").ok();
    String header = "arduino/CSProp/examples/SealedSensor/node.h";
    assertThat(Run.program(dir, "git", "check-ignore", header).ok().out()).contains(header);
  }

  private List<String> namesInZip() throws IOException {
    Run run = Run.program(dir, dir.resolve("scripts/arduino-zip").toString(), ".");
    try (ZipFile zip = new ZipFile(run.ok().out().strip())) {
      return zip.stream().map(ZipEntry::getName).toList();
    }
  }

  @Test
  void bothManifestsAgreeAndNameEachLibraryThatAnExampleIncludes() throws IOException {
    Properties properties = new Properties();
    try (Reader in = Files.newBufferedReader(Native.LIBRARY.resolve("library.properties"))) {
      properties.load(in);
    }
    String fields =
        "import json; m = json.load(open('library.json')); print(m['version'], m['description'])";
    assertThat(Run.program(Native.LIBRARY, "python3", "-c", fields).ok().out().strip())
        .isEqualTo(properties.get("version") + " " + properties.get("sentence"));
    List<String> included =
        Pattern.compile("#include <((?:Arduino|WiFi)\\w+)\\.h>")
            .matcher(textOf("examples"))
            .results()
            .map(match -> match.group(1))
            .toList();
    assertThat(properties.getProperty("depends").split("( \\(.*\\))?, "))
        .hasSameElementsAs(included);
  }

  @Test
  void everyKeywordIsANameOfTheLibrary() throws IOException {
    String source = textOf("src");
    assertThat(Files.readAllLines(Native.LIBRARY.resolve("keywords.txt")))
        .filteredOn(line -> !line.isEmpty() && !line.startsWith("#"))
        .isNotEmpty()
        .allMatch(line -> line.matches("\\w+\t(KEYWORD[12]|LITERAL1)"))
        .allMatch(
            line -> Pattern.compile("\\b" + line.split("\t")[0] + "\\b").matcher(source).find());
  }

  private static String textOf(String directory) throws IOException {
    StringBuilder text = new StringBuilder();
    try (Stream<Path> files = Files.walk(Native.LIBRARY.resolve(directory))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        text.append(Files.readString(file));
      }
    }
    return text.toString();
  }
}
