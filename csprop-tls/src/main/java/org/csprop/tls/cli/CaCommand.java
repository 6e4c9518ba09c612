package org.csprop.tls.cli;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.SecureRandom;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.csprop.cli.rsa.NewKeyOptions;
import org.csprop.ops.Pem;
import org.csprop.ops.io.OutputFile;
import org.csprop.rsa.SignaturePropagation;
import org.csprop.tls.pki.Credentials;
import org.csprop.tls.testbed.Identity;
import org.csprop.tls.testbed.Issuer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "ca",
    description = {
      "Issues a certificate from a private CA, which it makes on first use.",
      "Writes NAME.pem and NAME.key beside ca.pem and ca.key, and overwrites nothing."
    },
    footer = {"%nExample:", "  java -jar csprop-tls.jar ca --dir pki broker.home 192.168.1.10"})
final class CaCommand implements Callable<Integer> {
  private static final Duration CA_LIFETIME = Duration.ofDays(3650);

  /** So that a device whose clock is a little slow takes a new certificate. */
  static final Duration BACKDATING = Duration.ofHours(1);

  private final SecureRandom random = new SecureRandom();
  private final Instant now = Instant.now();

  @Spec CommandSpec spec;
  @Mixin NewKeyOptions newKey;

  @Parameters(
      paramLabel = "NAME",
      arity = "1..*",
      description = "Host names and IP addresses. The first one names the files.")
  List<String> names = new ArrayList<>();

  @Option(
      names = "--dir",
      paramLabel = "DIR",
      description = "The CA's directory, made if missing (default: the current one).")
  Path directory = Path.of("");

  @Option(
      names = "--stem",
      paramLabel = "WORD",
      description = "Write WORD.pem and WORD.key, as for a second key of one name.")
  @Nullable String chosenStem;

  @Option(names = "--client", description = "Issue a client's certificate, not a server's.")
  boolean client;

  @Option(
      names = "--days",
      paramLabel = "N",
      description = "How long the certificate lasts (default: ${DEFAULT-VALUE}).")
  int days = 365;

  @Override
  public Integer call() throws IOException, GeneralSecurityException {
    Duration lifetime = lifetime(days);
    names.replaceAll(Issuer::canonical);
    if (chosenStem != null && !chosenStem.matches("\\w[\\w.-]{0,99}")) {
      throw new IllegalArgumentException("--stem takes letters, digits, dots and dashes");
    }
    String stem =
        chosenStem != null ? chosenStem : names.get(0).replace('*', '_').replace(':', '_');
    if (stem.equalsIgnoreCase("ca")) {
      throw new IllegalArgumentException(
          "ca.pem is the CA's own file; put another name first, or give another --stem");
    }
    KeyPair key = generate();
    if (Files.exists(directory) && !Files.isDirectory(directory)) {
      throw new IOException(directory + " is not a directory; choose another --dir");
    }
    Files.createDirectories(directory);
    OutputFile.checkAbsent(directory.resolve(stem + ".key"));
    OutputFile.checkAbsent(directory.resolve(stem + ".pem"));

    Identity authority = authority();
    Issuer issuer = issuer(lifetime);
    save(
        stem, client ? issuer.client(names, key, authority) : issuer.server(names, key, authority));
    return 0;
  }

  private Identity authority() throws IOException, GeneralSecurityException {
    if (!Files.exists(directory.resolve("ca.pem")) && !Files.exists(directory.resolve("ca.key"))) {
      // Two private CAs of one name would be hard to tell apart in a trust store.
      String name = String.format("CSProp private CA %08x", random.nextInt());
      return save("ca", issuer(CA_LIFETIME).authority(name, generate(), null));
    }
    return authorityIn(directory, now);
  }

  static Identity authorityIn(Path directory, Instant now) throws IOException {
    Path certificateFile = directory.resolve("ca.pem");
    Path keyFile = directory.resolve("ca.key");
    X509Certificate certificate = Credentials.certificates(certificateFile).get(0);
    Identity authority = new Identity(Credentials.privateKey(keyFile), List.of(certificate));
    if (!Credentials.arePair(authority.key(), certificate.getPublicKey())) {
      throw new IOException(keyFile + " is not the key of " + certificateFile);
    }
    if (certificate.getBasicConstraints() < 0
        || certificate.getNotAfter().toInstant().isBefore(now)) {
      throw new IOException(certificateFile + " has expired or is no CA; choose another --dir");
    }
    return authority;
  }

  static Duration lifetime(int days) {
    if (days < 1 || days > CA_LIFETIME.toDays()) {
      throw new IllegalArgumentException("--days must be from 1 to " + CA_LIFETIME.toDays());
    }
    return Duration.ofDays(days);
  }

  private Issuer issuer(Duration lifetime) {
    return new Issuer(now.minus(BACKDATING), now.plus(lifetime), random);
  }

  private KeyPair generate() {
    return SignaturePropagation.keyGen(newKey.bits(), newKey.exponent(), random);
  }

  private Identity save(String stem, Identity identity)
      throws IOException, GeneralSecurityException {
    Path keyFile = directory.resolve(stem + ".key");
    Path certificateFile = directory.resolve(stem + ".pem");
    OutputFile.createPair(
        keyFile,
        Pem.write("PRIVATE KEY", identity.key().getEncoded()),
        certificateFile,
        Pem.write("CERTIFICATE", identity.certificate().getEncoded()));
    PrintWriter out = spec.commandLine().getOut();
    out.println(certificateFile);
    out.println(keyFile);
    return identity;
  }
}
