package org.csprop.cli.aq;

import picocli.CommandLine.Command;

/** The {@code aq} command. */
@Command(
    name = "aq",
    description =
        "Self-certified elliptic-curve keys, and encryption that is cheap for the sender.",
    subcommands = {
      AqAuthorityCommand.class,
      AqIssueCommand.class,
      AqCheckCommand.class,
      AqTableCommand.class,
      AqSealCommand.class,
      AqOpenCommand.class,
      AqHeaderCommand.class
    },
    footer = {"%nExample:", "  java -jar csprop.jar aq authority --out ca.key --public-out ca.pub"})
public final class AqCommand {}
