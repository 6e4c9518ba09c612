package org.csprop.dnssec.cli;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.csprop.cli.rsa.MinExponentOption;
import org.csprop.dnssec.survey.Survey;
import org.csprop.dnssec.survey.SurveyFile;
import org.csprop.dnssec.survey.SurveyJson;
import org.csprop.dnssec.survey.SurveyText;
import org.csprop.ops.Printable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "survey",
    description =
        "Counts delegations by DS algorithm, and tells which check each key would get on a device.",
    footer = {
      "%nFiles may be pipes, and of mixed kinds. They are counted as one set, in which a",
      "repeat counts once, so survey two versions of a zone separately.",
      "  Zones      Also AXFR output and dsset files. Only SOA, NS, DS and DNSKEY are",
      "             read. $INCLUDE, $GENERATE of those, and unknown types get a",
      "             warning; named-compilezone flattens such a zone.",
      "  PEM, DER   Certificates, PKCS#7 bundles, requests and public keys. Other",
      "             blocks get a warning. Dates and issuers are not checked.",
      "%nChecks:",
      "  witness    RSA of 1024 to 8192 bits, P-256 and P-384. The bytes are those of",
      "             a PKCS#1 v1.5 proof (PSS adds the modulus's), or ECDSA's most.",
      "  full       EdDSA and other curves; RSA with no usable e_low, or whose proof",
      "             passes 65,535 bytes; in a zone, RSA of 512 to 1023 bits; in a",
      "             bundle, RSA outside the limits.",
      "  none       DNSKEYs that are revoked, not zone keys, of an unsupported",
      "             algorithm, or RSA outside the limits.",
      "A zone's key is weak if it is under 1024 bits, or RSASHA1 on a device without",
      "--trust-sha1. A DS record shows no size, so its algorithm's best check is",
      "given. A certificate's row is about what its key signs. In use, a signature is",
      "also verified in full if its proof finds no room in the reply, or if it is on a",
      "certificate whose issuer's key has RSA-PSS parameters.",
      "%nJSON:",
      "  delegations             Names but the root with DS, or with NS and no SOA",
      "  signedDelegations       Those with DS",
      "  rsaDelegations          Those with DS of a supported RSA algorithm",
      "  delegationsByAlgorithm  A delegation counts once for each of its algorithms",
      "  dsRecordsByAlgorithm    The same for DS records, as in the paper",
      "  keysByCheck             The counts witness, full and none",
      "  keys                    In input order: file, name, role, tag, algorithm,",
      "                          bits, exponent, check, lowExponent, proofBytes,",
      "                          paperHelps, reason and weak, or null for each",
      "  warnings                What was left out, as on stderr",
      "%nExample:",
      "  java -jar csprop-resolver.jar survey root.zone \\",
      "      /etc/ssl/certs/ca-certificates.crt"
    })
final class SurveyCommand implements Callable<Integer> {
  @Spec CommandSpec spec;
  @Mixin MinExponentOption minExponent;

  @Parameters(
      paramLabel = "FILE",
      arity = "1..*",
      description = "Zones, dig output, .key files, certificates or public keys; may be gzipped.")
  List<Path> files;

  @Option(
      names = "--origin",
      paramLabel = "ZONE",
      description = "The zone's name, for files with relative names and no $ORIGIN.")
  @Nullable String origin;

  @Option(names = "--json", description = "Print one JSON object on one line.")
  boolean json;

  @Override
  public Integer call() throws IOException {
    Survey survey = read();
    for (String warning : survey.warnings()) {
      spec.commandLine().getErr().println("warning: " + Printable.of(warning));
    }
    PrintWriter out = spec.commandLine().getOut();
    out.println(json ? SurveyJson.of(survey) : SurveyText.of(survey));
    out.flush();
    return 0;
  }

  private Survey read() throws IOException {
    Survey survey = new Survey(minExponent.value());
    for (Path file : files) {
      SurveyFile.read(file, origin == null ? null : Questions.name(origin), survey);
    }
    return survey;
  }
}
