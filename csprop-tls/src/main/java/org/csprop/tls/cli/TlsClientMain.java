package org.csprop.tls.cli;

import org.csprop.cli.Commands;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/** The entry point of the {@code csprop-tls.jar} in a device's archive, which has no server. */
@Command(
    name = "csprop-tls",
    description = {
      "TLS to unmodified servers, with signatures proven by an untrusted gateway.",
      "This is the device's jar. The gateway and the CA are in the full archive."
    },
    mixinStandardHelpOptions = true,
    scope = ScopeType.INHERIT,
    subcommands = {GetCommand.class, TlsClientMain.Lake.class},
    footer = {
      "%nExample:",
      "  java -jar csprop-tls.jar get https://example.com/ --gateway 192.168.1.1:4433"
    })
public final class TlsClientMain {
  @Command(
      name = "lake",
      description = "Key establishment that is cheap for the server. A research protocol.",
      subcommands = LakeConnectCommand.class,
      footer = "%nExample:%n  java -jar csprop-tls.jar lake connect localhost --cacert pki/ca.pem")
  static final class Lake {}

  TlsClientMain() {}

  /** Runs one command and exits with its code. */
  public static void main(String[] args) {
    Commands.exit(new TlsClientMain(), args);
  }
}
