package org.csprop.cli.service;

import java.io.IOException;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.stream.Collectors;
import org.csprop.cli.config.ConfigArguments;
import org.csprop.ops.Printable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;

/** Reads a service's arguments, and so its config file, again on SIGHUP. */
public final class Reloader<C> {
  private static final Logger LOG = LoggerFactory.getLogger(Reloader.class);

  /** These hold a port or a file for as long as the process runs. */
  private static final List<String> FIXED =
      List.of("--listen", "--metrics", "--announce", "--discover", "--state", "--no-state");

  /** What a service does with its new options. */
  public interface Target<C> {
    /** Takes them all on and empties the caches; or else throws, and changes nothing. */
    void adopt(C command) throws IOException, GeneralSecurityException;
  }

  private final CommandLine running;
  private final Class<C> type;
  private final Target<C> target;

  /** Prepares to reload a command that has been parsed. */
  public Reloader(CommandLine running, Class<C> type, Target<C> target) {
    this.running = running;
    this.type = type;
    this.target = target;
  }

  /** From now on, SIGHUP reloads. */
  public void install() {
    try {
      if (!Hangup.handle(this::reload)) {
        LOG.warn("SIGHUP is ignored, as under nohup, so nothing can be reloaded");
      }
    } catch (ReflectiveOperationException e) {
      LOG.warn("this JVM does not pass SIGHUP on, so nothing can be reloaded");
    }
  }

  synchronized void reload() {
    CommandLine fresh =
        new CommandLine(type).setExpandAtFiles(false).setCaseInsensitiveEnumValuesAllowed(true);
    ConfigArguments.install(fresh);
    List<String> all = running.getParseResult().originalArgs();
    int own = running.getParent() == null ? 0 : all.indexOf(running.getCommandName()) + 1;
    try {
      fresh.parseArgs(all.subList(own, all.size()).toArray(String[]::new));
      target.adopt(type.cast(fresh.getCommand()));
    } catch (IOException
        | GeneralSecurityException
        | IllegalArgumentException
        | ParameterException e) {
      LOG.warn(
          "not reloaded; the old settings stay: {}{}",
          ConfigArguments.locate(fresh, e),
          Printable.of(e));
      return;
    }
    String waiting =
        FIXED.stream()
            .filter(name -> !values(running, name).equals(values(fresh, name)))
            .collect(Collectors.joining(", "));
    if (waiting.isEmpty()) {
      LOG.info("reloaded");
    } else {
      LOG.warn("reloaded, but a change of {} needs a restart", waiting);
    }
  }

  private static List<String> values(CommandLine line, String name) {
    OptionSpec option = line.getParseResult().matchedOption(name);
    return option == null ? List.of() : option.originalStringValues();
  }
}
