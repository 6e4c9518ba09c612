package org.csprop.dnssec.cli;

import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.csprop.cli.config.BadValue;
import org.csprop.dnssec.device.anchors.AnchorTracker;
import org.csprop.dnssec.device.validate.AnchorSet;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Option;

/** Where the daemon keeps its anchors. As a group, the command line replaces a config file. */
final class StateOptions {
  @Option(
      names = "--state",
      paramLabel = "FILE",
      description =
          "Keep the anchors (RFC 5011) and the clock's floor in this file (default: one in"
              + " $STATE_DIRECTORY, $XDG_STATE_HOME/csprop or ~/.local/state/csprop).")
  @Nullable Path file;

  @Option(names = "--no-state", description = "Keep them only in memory.")
  boolean none;

  /**
   * Opens the state.
   *
   * @param realClock false if the time is fixed, which a stored floor would contradict
   */
  AnchorTracker open(AnchorSet configured, boolean realClock) throws IOException {
    if (file != null) {
      if (!realClock) {
        throw new BadValue("--state", "--state needs the real clock; leave out --time");
      }
      return BadValue.check("--state", file, named -> AnchorTracker.open(named, configured));
    }
    if (!none && realClock) {
      Optional<Path> directory = directory(System.getenv(), System.getProperty("user.home"));
      if (directory.isPresent()) {
        return AnchorTracker.openIn(directory.get(), configured);
      }
      LoggerFactory.getLogger(StateOptions.class)
          .warn("the anchors are kept only in memory: this user has no usable home directory");
    }
    return AnchorTracker.inMemory(configured);
  }

  /** Follows systemd, and then the XDG specification, by which a relative path is ignored. */
  static Optional<Path> directory(Map<String, String> environment, String userHome) {
    String inHome = ".local/state/csprop";
    return Stream.of(
            below(environment.getOrDefault("STATE_DIRECTORY", "").split(":", -1)[0], ""),
            below(environment.getOrDefault("XDG_STATE_HOME", ""), "csprop"),
            below(environment.getOrDefault("HOME", ""), inHome),
            below(userHome, inHome))
        .flatMap(Optional::stream)
        .filter(Path::isAbsolute)
        .findFirst();
  }

  /** In the C locale, Java cannot name a directory whose path is not ASCII. */
  private static Optional<Path> below(String base, String rest) {
    try {
      return Optional.of(Path.of(base).resolve(rest));
    } catch (InvalidPathException e) {
      return Optional.empty();
    }
  }
}
