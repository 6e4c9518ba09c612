package org.csprop.tls.cli;

import picocli.CommandLine.Command;

@Command(
    name = "lake",
    description = "Key establishment that is cheap for the server. A research protocol.",
    subcommands = {
      LakeGenerateCommand.class,
      LakeIdCommand.class,
      LakeStatusCommand.class,
      LakeServeCommand.class,
      LakeConnectCommand.class
    },
    footer = {
      "%nExample:",
      "  java -jar csprop-tls.jar ca --dir pki --stem lake localhost",
      "  java -jar csprop-tls.jar lake generate --pool pool \\",
      "    --cert pki/lake.pem --key pki/lake.key",
      "  java -jar csprop-tls.jar lake serve --pool pool &",
      "  echo hello | java -jar csprop-tls.jar lake connect localhost \\",
      "    --cacert pki/ca.pem"
    })
final class LakeCommand {}
