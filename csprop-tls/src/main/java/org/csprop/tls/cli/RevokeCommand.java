package org.csprop.tls.cli;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.GeneralSecurityException;
import java.security.PublicKey;
import java.security.SecureRandom;
import java.security.cert.X509CRL;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.csprop.ops.Pem;
import org.csprop.ops.io.OutputFile;
import org.csprop.tls.pki.Credentials;
import org.csprop.tls.testbed.Identity;
import org.csprop.tls.testbed.Issuer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "revoke",
    description = {
      "Adds certificates to a private CA's ca.crl, and signs that afresh.",
      "With none, it makes or renews the list. No entry is ever dropped."
    },
    footer = {"%nExample:", "  java -jar csprop-tls.jar revoke --dir pki pki/broker.home.pem"})
final class RevokeCommand implements Callable<Integer> {
  @Spec CommandSpec spec;

  @Parameters(paramLabel = "FILE", description = "Certificates that this CA issued.")
  List<Path> files = new ArrayList<>();

  @Option(
      names = "--dir",
      paramLabel = "DIR",
      description = "The CA's directory (default: the current one).")
  Path directory = Path.of("");

  @Option(
      names = "--days",
      paramLabel = "N",
      description = "How long the list lasts (default: ${DEFAULT-VALUE}).")
  int days = 365;

  @Override
  public Integer call() throws IOException, GeneralSecurityException {
    Instant now = Instant.now();
    Issuer issuer =
        new Issuer(
            now.minus(CaCommand.BACKDATING),
            now.plus(CaCommand.lifetime(days)),
            new SecureRandom());
    Identity authority = CaCommand.authorityIn(directory, now);
    PublicKey key = authority.certificate().getPublicKey();
    List<X509Certificate> ownChain = Credentials.certificates(directory.resolve("ca.pem"));
    List<X509Certificate> revoked = new ArrayList<>();
    for (Path file : files) {
      // A chain's file may go on to the CA's own chain.
      List<X509Certificate> issued = new ArrayList<>(Credentials.certificates(file));
      issued.removeAll(ownChain);
      if (issued.isEmpty()) {
        throw new IOException(file + " is the CA itself; take it out of each device's roots");
      }
      for (X509Certificate certificate : issued) {
        requireOwn(file, () -> certificate.verify(key));
      }
      revoked.addAll(issued);
    }
    Path list = directory.resolve("ca.crl");
    // Two runs at once would each drop the other's entries.
    try (FileChannel lock =
        FileChannel.open(
            directory.resolve(".ca.crl.lock"),
            StandardOpenOption.CREATE,
            StandardOpenOption.WRITE)) {
      lock.lock();
      List<X509CRL> earlier = Files.exists(list) ? Credentials.crls(list) : List.of();
      for (X509CRL crl : earlier) {
        requireOwn(list, () -> crl.verify(key));
      }
      OutputFile.replaceDurably(
          list, Pem.write("X509 CRL", issuer.crl(authority, earlier, revoked)));
    }
    spec.commandLine().getOut().println(list);
    return 0;
  }

  private interface Verification {
    void run() throws GeneralSecurityException;
  }

  private void requireOwn(Path file, Verification verification) throws IOException {
    try {
      verification.run();
    } catch (GeneralSecurityException e) {
      throw new IOException(
          file + " holds something that " + directory.resolve("ca.pem") + " did not sign", e);
    }
  }
}
