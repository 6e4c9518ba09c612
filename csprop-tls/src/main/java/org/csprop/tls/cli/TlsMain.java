package org.csprop.tls.cli;

import org.csprop.cli.Commands;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/** The entry point of {@code csprop-tls.jar}. */
@Command(
    name = "csprop-tls",
    description = "TLS to unmodified servers, with signatures proven by an untrusted gateway.",
    mixinStandardHelpOptions = true,
    scope = ScopeType.INHERIT,
    subcommands = {
      GatewayCommand.class,
      GetCommand.class,
      CaCommand.class,
      RevokeCommand.class,
      LakeCommand.class,
      ServerTestbedCommand.class
    },
    footer = {
      "%nExample:",
      "  java -jar csprop-tls.jar get https://example.com/ --gateway 192.168.1.1:4433"
    })
public final class TlsMain {
  TlsMain() {}

  /** Runs one command and exits with its code. */
  public static void main(String[] args) {
    Commands.exit(new TlsMain(), args);
  }
}
