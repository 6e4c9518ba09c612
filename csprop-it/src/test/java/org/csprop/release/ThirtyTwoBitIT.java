package org.csprop.release;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.csprop.testkit.Needs;
import org.csprop.testkit.Run;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The device's jars on Debian's 32-bit runtimes, against gateways on this one. */
class ThirtyTwoBitIT {
  private static final Path VALIDATOR =
      Release.PROJECT.resolve("csprop-dnssec/target/csprop-validator.jar");
  private static final Path RESOLVER = VALIDATOR.resolveSibling("csprop-resolver.jar");
  private static final Path TLS = Release.PROJECT.resolve("csprop-tls/target/csprop-tls.jar");
  private static final List<String> C1 =
      List.of("-XX:+TieredCompilation", "-XX:TieredStopAtLevel=1");

  @TempDir static Path work;
  @AutoClose private static Servers servers = new Servers();
  private static int resolver;
  private static int liar;

  @BeforeAll
  static void start() throws Exception {
    int zones = serve(RESOLVER, "testbed --ecdsa --exponent 65537 --anchor-out anchor.ds");
    resolver = serve(RESOLVER, "serve --upstream 127.0.0.1:" + zones);
    liar = serve(RESOLVER, "liar --upstream 127.0.0.1:" + resolver);
  }

  @ParameterizedTest
  @ValueSource(strings = {"I386", "ARMHF"})
  void theDaemonValidatesByProofAndALookupCatchesALiar(String architecture) throws Exception {
    List<Object> java = List.of(java(architecture), C1, "-Xmx32m", "-jar", VALIDATOR);
    String options = " -a anchor.ds --timeout 60 --gateway 127.0.0.1:";
    int port =
        servers.start(
            work, "env", List.of(java, ("serve --no-state" + options + resolver).split(" ")));
    assertThat(
            Run.program(work, "dig", "-r", "@127.0.0.1", "-p", port, "+time=60", "www.example.com")
                .ok()
                .out())
        .contains("flags: qr rd ra ad;", "192.0.2.1");
    String lookup = "lookup --json www.example.com" + options;
    assertThat(Run.program(work, "env", java, (lookup + resolver).split(" ")).ok().out())
        .contains("\"secure\"", "\"witness\":6");
    assertThat(Run.program(work, "env", java, (lookup + liar).split(" ")).exit()).isEqualTo(1);
  }

  @Test
  void aPiOpensTls() throws Exception {
    List<Object> java = List.of(java("ARMHF"), C1, "-jar", TLS);
    Run.program(work, Run.java(), C1, "-jar", TLS, "ca", "127.0.0.1").ok();
    int origin = serve(TLS, "testbed --cert 127.0.0.1.pem --key 127.0.0.1.key");
    String get =
        "get --cacert ca.pem --json --gateway-timeout 60 https://127.0.0.1:%d --gateway"
            + " 127.0.0.1:%d";
    assertThat(
            Run.program(work, "env", java, get.formatted(origin, serve(TLS, "gateway")).split(" "))
                .ok()
                .out())
        .contains("\"status\":200", "\"witness\":2");
  }

  /** NIST's cases and the forgeries see this kernel only here. */
  @Test
  void theKernelForThirtyTwoBitsPassesTheCurvesChecks() throws Exception {
    String data = "-Dcsprop.data=" + Needs.data("");
    String classPath = System.getProperty("java.class.path");
    assertThat(
            Run.program(
                    work,
                    "env",
                    java("I386"),
                    data,
                    "-cp",
                    classPath,
                    OnThirtyTwoBits.class.getName())
                .ok()
                .out())
        .isEqualTo("MontgomeryP256In32Bits, intrinsics false\n");
  }

  private static List<Object> java(String architecture) {
    String root = System.getenv("CSPROP_" + architecture);
    if (root == null || !Files.isDirectory(Path.of(root))) {
      Needs.missing("Debian's Java for " + architecture + " (scripts/test unpacks it on x86-64)");
    }
    Path java = Path.of(root, "usr/lib/jvm/default-java/bin/java");
    return architecture.equals("I386")
        ? List.of(java)
        : List.of(Needs.program("qemu-arm"), "-L", root, java);
  }

  private static int serve(Path jar, String line) throws Exception {
    return servers.start(work, Run.java(), List.of(C1, "-jar", jar, line.split(" ")));
  }
}
