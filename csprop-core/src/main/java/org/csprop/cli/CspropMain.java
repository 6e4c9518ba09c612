package org.csprop.cli;

import org.csprop.cli.aq.AqCommand;
import org.csprop.cli.header.HeaderCommand;
import org.csprop.cli.rsa.CompleteCommand;
import org.csprop.cli.rsa.EncryptCommand;
import org.csprop.cli.rsa.KeygenCommand;
import org.csprop.cli.rsa.PropagateCommand;
import org.csprop.cli.rsa.VerifyCommand;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/** The entry point of {@code csprop.jar}. */
@Command(
    name = "csprop",
    description =
        "Makes and checks proofs for RSA and ECDSA signatures, and splits RSA encryption.",
    mixinStandardHelpOptions = true,
    scope = ScopeType.INHERIT,
    subcommands = {
      KeygenCommand.class,
      PropagateCommand.class,
      VerifyCommand.class,
      EncryptCommand.class,
      CompleteCommand.class,
      HeaderCommand.class,
      AqCommand.class
    },
    footer = "%nExample:%n  java -jar csprop.jar keygen --out key.pem")
public final class CspropMain {
  CspropMain() {}

  /** Runs one command and exits with its code. */
  public static void main(String[] args) {
    Commands.exit(new CspropMain(), args);
  }
}
