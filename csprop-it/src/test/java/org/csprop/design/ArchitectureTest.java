package org.csprop.design;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.dependencies.SliceAssignment;
import com.tngtech.archunit.library.dependencies.SliceIdentifier;
import java.util.Map;
import org.csprop.ops.DnsSd;
import org.csprop.proof.SignatureVerifier;
import org.junit.jupiter.api.Test;

/** The structure of the three libraries. */
class ArchitectureTest {
  private static final int MAX_FILES = 27;
  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .withImportOption(location -> !location.contains("/csprop-bench/target/"))
          .importPackages("org.csprop");

  @Test
  void importsPointOneWay() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .ensureAllClassesAreContainedInArchitecture()
        .layer("cli")
        .definedBy("..cli..")
        .layer("survey")
        .definedBy("..survey..")
        .layer("lake")
        .definedBy("..lake..")
        .layer("device")
        .definedBy("..device..")
        .layer("gateway")
        .definedBy("..gateway..")
        .layer("testbed")
        .definedBy("..testbed..")
        .layer("network")
        .definedBy("..transport..", "..server..")
        .layer("wire")
        .definedBy("..wire..", "..pki..")
        .layer("aq")
        .definedBy("org.csprop.aq..")
        .layer("proof")
        .definedBy("org.csprop.proof..")
        .layer("arithmetic")
        .definedBy("org.csprop.rsa..", "org.csprop.curve..")
        .layer("ops")
        .definedBy("org.csprop.ops..")
        .whereLayer("cli")
        .mayNotBeAccessedByAnyLayer()
        .whereLayer("survey")
        .mayOnlyAccessLayers("wire", "proof", "arithmetic", "ops")
        .whereLayer("lake")
        .mayOnlyAccessLayers("device", "wire", "arithmetic", "ops")
        .whereLayer("device")
        .mayOnlyAccessLayers("network", "wire", "proof", "arithmetic", "ops")
        .whereLayer("gateway")
        .mayOnlyAccessLayers("network", "wire", "proof", "arithmetic", "ops")
        .whereLayer("testbed")
        .mayOnlyAccessLayers("wire", "arithmetic", "ops")
        .whereLayer("network")
        .mayOnlyAccessLayers("wire", "ops")
        .whereLayer("wire")
        .mayOnlyAccessLayers("proof", "arithmetic", "ops")
        .whereLayer("aq")
        .mayOnlyAccessLayers("ops")
        .whereLayer("proof")
        .mayOnlyAccessLayers("arithmetic", "ops")
        .whereLayer("arithmetic")
        .mayNotAccessAnyLayer()
        .whereLayer("ops")
        .mayNotAccessAnyLayer()
        .check(CLASSES);
  }

  @Test
  void packagesHaveNoCycle() {
    SliceAssignment byPackage =
        new SliceAssignment() {
          @Override
          public SliceIdentifier getIdentifierOf(JavaClass type) {
            if (!type.getName().startsWith("org.csprop.")) {
              return SliceIdentifier.ignore();
            }
            // It is that package's facade, and stands where the manual has always named it.
            boolean isDiscovery = type.getName().startsWith(DnsSd.class.getName());
            return SliceIdentifier.of(isDiscovery ? "org.csprop.ops.mdns" : type.getPackageName());
          }

          @Override
          public String getDescription() {
            return "packages";
          }
        };
    slices().assignedFrom(byPackage).should().beFreeOfCycles().check(CLASSES);
  }

  @Test
  void packagesStaySmall() {
    Map<String, Long> files =
        CLASSES.stream()
            .filter(type -> type.isTopLevelClass() && !type.getName().endsWith("package-info"))
            .collect(groupingBy(JavaClass::getPackageName, counting()));
    // A split of lake would expose its benchmark's hooks.
    assertThat(files.remove("org.csprop.lake")).isPositive();
    assertThat(files)
        .allSatisfy((name, count) -> assertThat(count).as(name).isLessThanOrEqualTo(MAX_FILES));
  }

  @Test
  void aDeviceNeedsNoOptionalDependency() {
    noClasses()
        .that()
        .resideOutsideOfPackages(
            "..cli..", "..survey..", "..gateway..", "..server..", "..testbed..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "picocli..",
            "io.netty..",
            "io.prometheus..",
            "org.slf4j.simple..",
            "com.github.benmanes..",
            "com.google.gson..",
            "org.bouncycastle.cert..",
            "org.bouncycastle.openssl..",
            "org.csprop..server..")
        .check(CLASSES);
  }

  @Test
  void jmDnsStaysInOnePackage() {
    classes()
        .that()
        .resideOutsideOfPackage("org.csprop.ops.mdns")
        .should()
        .onlyDependOnClassesThat()
        .resideOutsideOfPackage("javax.jmdns..")
        .check(CLASSES);
  }

  @Test
  void aDeviceFallsBackOnlyThroughThePolicy() {
    noClasses()
        .that()
        .resideInAnyPackage("..device..", "..lake..")
        .should()
        .callMethod(SignatureVerifier.class, "verifyInFull", byte[].class, byte[].class)
        .check(CLASSES);
  }
}
