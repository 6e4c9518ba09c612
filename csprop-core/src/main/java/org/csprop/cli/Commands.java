package org.csprop.cli;

import java.io.IOException;
import java.security.GeneralSecurityException;
import java.util.List;
import org.csprop.cli.config.ConfigArguments;
import org.csprop.ops.Faults;
import org.csprop.ops.Printable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExecutionException;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.RunLast;

/** Runs a command: results on stdout, and a mistake as one line on stderr with exit code 2. */
public final class Commands {
  private static final int MISTAKE = 2;

  /** These properties are read when the first logger is made. */
  private static final String LOGGING = "org.slf4j.simpleLogger.";

  private Commands() {}

  /**
   * Runs a command as the whole program, and exits with its code. The command stops as soon as
   * stdout cannot be written, or any thread runs out of memory.
   */
  public static void exit(Object command, String... args) {
    CrashHandler handler = CrashHandler.install();
    Stdout.install();
    System.setProperty(LOGGING + "log.org.csprop", System.getProperty("csprop.log", "INFO"));
    // picocli would look for the classes of types that no option has.
    System.setProperty("picocli.converters.excludes", "java.sql.*,java.time.*");
    System.setProperty("picocli.disable.closures", "true");
    CommandLine line = prepare(onlyNamed(command, args), command);
    handler.expect(Crash.of(line));
    line.setExecutionStrategy(
        parsed -> {
          Crash crash = Crash.of(chosen(parsed));
          handler.expect(crash);
          if (crash.isService) {
            // The locale data behind these would be a tenth of a short command's time.
            System.setProperty(LOGGING + "showDateTime", "true");
            System.setProperty(LOGGING + "dateTimeFormat", "yyyy-MM-dd HH:mm:ss,SSS");
          }
          return execute(parsed);
        });
    line.setExecutionExceptionHandler(
        (error, failing, parsed) -> {
          if (!isMistake(error)) {
            handler.uncaughtException(Thread.currentThread(), error);
          }
          return failed(error, failing, parsed);
        });
    System.exit(line.execute(args));
  }

  /** Returns a command line for a picocli command. Running it never ends the JVM. */
  public static CommandLine of(Object command) {
    return prepare(new CommandLine(command), command);
  }

  /** Leaves out the subcommands that cannot be meant, since reading them all takes a while. */
  private static CommandLine onlyNamed(Object command, String... args) {
    Command whole = command.getClass().getAnnotation(Command.class);
    for (Class<?> subcommand : whole.subcommands()) {
      if (args.length > 0 && subcommand.getAnnotation(Command.class).name().equals(args[0])) {
        CommandSpec parent = CommandSpec.create().name(whole.name()).scopeType(whole.scope());
        return new CommandLine(parent.mixinStandardHelpOptions(whole.mixinStandardHelpOptions()))
            .addSubcommand(subcommand);
      }
    }
    return new CommandLine(command);
  }

  private static CommandLine prepare(CommandLine line, Object command) {
    String version = command.getClass().getPackage().getImplementationVersion();
    line.getCommandSpec().version(line.getCommandName() + " " + version);
    ConfigArguments.install(line);
    // An argument that starts with @ is a server here, as it is for dig.
    return line.setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setExecutionStrategy(Commands::execute)
        .setExitCodeExceptionMapper(unhandled -> MISTAKE)
        .setParameterExceptionHandler(Commands::badArguments)
        .setExecutionExceptionHandler(Commands::failed);
  }

  private static CommandLine chosen(ParseResult parsed) {
    List<CommandLine> lines = parsed.asCommandLineList();
    return lines.get(lines.size() - 1);
  }

  /** Left to itself, picocli lets an Error out, and prints a stack trace if help fails. */
  private static int execute(ParseResult parsed) {
    CommandLine line = chosen(parsed);
    try {
      int code = new RunLast().execute(parsed);
      if (!Crash.of(line).isService && line.getOut().checkError()) {
        throw new Stdout.Unwritable(new IOException("a write failed"));
      }
      return code;
    } catch (Stdout.Unwritable | Error e) {
      throw new ExecutionException(line, "the command failed", e);
    }
  }

  private static int badArguments(ParameterException error, String[] args) {
    CommandLine line = error.getCommandLine();
    String name = line.getCommandSpec().qualifiedName();
    Throwable cause = error.getCause();
    String message = Printable.of(error);
    if (cause != null) {
      message = message.replaceFirst(" \\(java\\.[\\w.]+: (.*)\\)$", ": $1");
    }
    if (!line.getSubcommands().isEmpty()) {
      message += "; the commands are " + String.join(", ", line.getSubcommands().keySet());
    }
    message = ConfigArguments.locate(line, error) + message;
    line.getErr().println(name + ": " + message + " (see " + name + " --help)");
    return MISTAKE;
  }

  private static int failed(Exception error, CommandLine line, ParseResult parsed) {
    if (isMistake(error)) {
      String name = line.getCommandSpec().qualifiedName();
      line.getErr()
          .println(name + ": " + ConfigArguments.locate(line, error) + Printable.of(error));
      return MISTAKE;
    }
    Crash crash = Crash.of(line);
    line.getErr().println(crash.line(error));
    return crash.exitCode();
  }

  private static boolean isMistake(Exception error) {
    return !Faults.isFatal(error)
        && (error instanceof IOException
            || error instanceof Stdout.Unwritable
            || error instanceof GeneralSecurityException
            || error instanceof IllegalArgumentException);
  }
}
