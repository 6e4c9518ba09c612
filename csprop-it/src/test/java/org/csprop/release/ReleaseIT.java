package org.csprop.release;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.csprop.testkit.Daemon;
import org.csprop.testkit.Run;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a newcomer gets: the archive and the installed libraries, on a real Java 11. */
class ReleaseIT {
  @TempDir static Path work;
  @AutoClose private static Release release;
  @AutoClose private static Example example;
  private static int resolver;
  private static int liar;
  private static int gateway;
  private static String url;

  @BeforeAll
  static void start() throws Exception {
    release = new Release(work);
    example = new Example(work);
    int zones = release.serve("csprop-resolver testbed --anchor-out anchor.ds --exponent 65537");
    resolver = release.serve("csprop-resolver serve --upstream 127.0.0.1:" + zones);
    liar = release.serve("csprop-resolver liar --upstream 127.0.0.1:" + resolver);

    release.run("csprop-tls ca 127.0.0.1").ok();
    url =
        "https://127.0.0.1:"
            + release.serve("csprop-tls testbed --cert 127.0.0.1.pem --key 127.0.0.1.key");
    gateway = release.serve("csprop-tls gateway --cacert ca.pem --allow-destination 127.0.0.1");
  }

  @Test
  void aDeviceValidatesByWitnessAndCatchesALiar() {
    String lookup = "csprop-validator lookup @127.0.0.1 -a anchor.ds www.example.com --json -p ";
    assertThat(release.run(lookup + resolver).ok().out())
        .contains("\"secure\"", "192.0.2.1", "\"witness\":6");

    Run forged = release.run(lookup + liar);
    assertThat(forged.exit()).isEqualTo(1);
    assertThat(forged.out()).contains("\"bogus\"", "\"answers\":[]");
  }

  @Test
  void theDaemonServesDig() throws Exception {
    int port =
        release.serve(
            "csprop-validator serve -a anchor.ds --state state --gateway 127.0.0.1:" + resolver);
    assertThat(
            Run.program(work, "dig", "-r", "@127.0.0.1", "-p", port, "+time=30", "www.example.com")
                .ok()
                .out())
        .contains("flags: qr rd ra ad;", "192.0.2.1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"--tls 1.3", "--tls 1.2 --relay"})
  void aDeviceOpensTlsByWitness(String options) {
    String get = "csprop-tls get --cacert ca.pem --gateway-timeout 60 --json " + options;
    assertThat(release.run(get, url, "--gateway=127.0.0.1:" + gateway).ok().out())
        .contains("\"status\":200", "\"witness\":2");
  }

  @Test
  void anApplicationNeedsOnlyTheLibraries() throws IOException {
    List<Path> jars = example.build();
    assertThat(jars)
        .map(jar -> jar.getFileName().toString().replaceFirst("-\\d.*", ""))
        .containsExactlyInAnyOrder(
            "csprop-core",
            "csprop-dnssec",
            "csprop-tls",
            "dnsjava",
            "bcprov-jdk18on",
            "bctls-jdk18on",
            "bcutil-jdk18on",
            "slf4j-api",
            "commons-io",
            "jspecify");
    for (Path jar : jars) {
      try (ZipFile zip = new ZipFile(jar.toFile())) {
        assertThat(zip.stream())
            .noneMatch(entry -> entry.getName().matches("simplelogger.*|picocli/.*"));
      }
    }

    List<String> java = List.of("-cp", example.classPath());
    assertThat(
            Run.program(
                    work,
                    release.java(),
                    java,
                    "example.Lookup",
                    resolver,
                    "anchor.ds",
                    "www.example.com")
                .ok()
                .out())
        .contains("192.0.2.1");
    Run forged =
        Run.program(
            work, release.java(), java, "example.Lookup", liar, "anchor.ds", "www.example.com");
    assertThat(forged.out()).isEmpty();
    assertThat(forged.err()).contains("bogus");
    assertThat(
            Run.program(work, release.java(), java, "example.Fetch", gateway, "ca.pem", url)
                .ok()
                .out())
        .contains("Hello from a stock JSSE server");
  }

  @Test
  void theDevicesJarHasNoGateway() throws IOException {
    Path jar = release.home.resolve("csprop-validator.jar");
    assertThat(Files.size(jar)).isLessThan(5_000_000);
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      assertThat(zip.stream().filter(entry -> !entry.isDirectory()).map(ZipEntry::getName))
          .noneMatch(name -> name.matches("org/csprop/dnssec/(gateway|testbed|survey)/.*"));
    }
  }

  @Test
  void theDevicesArchiveHoldsOnlyWhatADeviceRuns() throws IOException {
    Path device = Release.unpack(Release.archive("device-"), work.resolve("device"));
    try (Stream<Path> files = Files.walk(device)) {
      assertThat(files.filter(Files::isRegularFile).map(file -> device.relativize(file).toString()))
          .hasSize(10)
          .allMatch(name -> name.matches(".*(validator|csprop-tls)(\\.\\w+)?"));
    }
    try (ZipFile zip = new ZipFile(device.resolve("csprop-tls.jar").toFile())) {
      assertThat(zip.stream().filter(entry -> !entry.isDirectory()).map(ZipEntry::getName))
          .noneMatch(
              name -> name.matches("io/netty/.*|org/csprop/tls/gateway/.*|.*/LakeServer.class"));
    }
    release.run("csprop-tls ca --client sensor").ok();
    String export =
        "pkcs12 -export -in sensor.pem -inkey sensor.key -out sensor.p12 -passout pass:four";
    Run.program(work, "openssl", (Object[]) export.split(" ")).ok();
    List<Object> tls =
        List.of(
            "JAVA_HOME=" + release.java11,
            "XDG_CACHE_HOME=" + work.resolve("cache"),
            device.resolve("bin/csprop-tls"));
    String get = "get --cacert ca.pem --cert sensor.p12:four --gateway-timeout 60 --json --gateway";
    assertThat(
            Run.program(work, "env", tls, get.split(" "), "127.0.0.1:" + gateway, url).ok().out())
        .contains("\"status\":200", "\"witness\":2");
    assertThat(
            Run.program(work, "env", tls, "lake", "connect", "127.0.0.1:" + Daemon.freePort())
                .exit())
        .isEqualTo(7);
    assertThat(release.home.resolve("csprop-bench.jar")).doesNotExist();
    assertThat(release.archive.resolveSibling("csprop-bench.jar")).isRegularFile();
  }

  @ParameterizedTest
  @CsvSource({
    "core, rsa/Checker",
    "dnssec, dnssec/device/Validator",
    "tls, tls/device/PropagatingSocketFactory"
  })
  void eachLibraryComesWithItsSourcesAndJavadoc(String module, String type) throws IOException {
    Path repository = Release.unpack(Release.archive("maven-"), work.resolve("maven-" + module));
    String version = release.archive.getFileName().toString().replaceAll("csprop-|.tar.gz", "");
    String stem = "org/csprop/csprop-%s/%s/csprop-%1$s-%2$s".formatted(module, version);
    for (var kind : Map.of("", "class", "-sources", "java", "-javadoc", "html").entrySet()) {
      try (ZipFile zip = new ZipFile(repository.resolve(stem + kind.getKey() + ".jar").toFile())) {
        assertThat(zip.getEntry("org/csprop/" + type + "." + kind.getValue())).isNotNull();
      }
    }
  }

  @Test
  void aLauncherWorksThroughALinkAndKeepsItsArguments() throws IOException {
    Path link = Files.createSymbolicLink(work.resolve("alias"), release.home.resolve("bin/csprop"));
    Run.program(work, link.toString(), "keygen", "--out", "my *.pem").ok();
    assertThat(work.resolve("my *.pem")).content().contains("PRIVATE KEY");

    Run.program(work, "env", "JAVA_HOME=" + work, link).isMistake("not found", "JAVA_HOME");
    Path copy = Files.copy(link, work.resolve("csprop"));
    Run.program(work, copy.toString()).isMistake("do not copy");
  }

  @ParameterizedTest
  @CsvSource({
    "csprop aq iss, issue",
    "csprop-resolver serve --root, --root-hints",
    "csprop-validator lookup --check w, witness",
    "csprop-tls lake gen, generate"
  })
  void bashCompletes(String typed, String completion) {
    String script =
        """
        source "completions/$1"
        COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)) COMP_LINE="$*"
        "$(complete -p "$1" | sed 's/.*-F \\([^ ]*\\).*/\\1/')"
        echo "${COMPREPLY[@]}"
        """;
    Run run = Run.program(release.home, "bash", "-c", script, "bash", typed.split(" ")).ok();
    assertThat(run.out().strip()).isEqualTo(completion);
    String name = typed.split(" ")[0];
    assertThat(release.run(name + " --version").ok().out()).startsWith(name + " ");
  }

  @Test
  void theArchiveCanStandInOpt() throws IOException {
    try (Stream<Path> units = Files.list(release.home.resolve("deploy/systemd"))) {
      assertThat(units)
          .hasSize(3)
          .allSatisfy(
              unit -> {
                String program =
                    Files.readString(unit).replaceFirst("(?s).*/opt/csprop/(\\S+).*", "$1");
                assertThat(release.home.resolve(program)).isRegularFile();
              });
    }
    assertThat(
            Run.program(work, "tar", "--numeric-owner", "-tvzf", release.archive)
                .ok()
                .out()
                .lines())
        .allMatch(entry -> entry.matches("[-d]rw[-x]r-[-x]r-[-x] 0/0 .*"));

    String version = release.archive.getFileName().toString().replaceAll("csprop-|.tar.gz", "");
    try (ZipFile zip =
        new ZipFile(release.home.resolve("arduino/CSProp-" + version + ".zip").toFile())) {
      assertThat(zip.getEntry("CSProp/library.properties")).isNotNull();
    }
  }
}
