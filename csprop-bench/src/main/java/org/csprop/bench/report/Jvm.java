package org.csprop.bench.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.csprop.bench.results.Profile;

/** A Java runtime, and the profile that it is run with. */
final class Jvm {
  final Profile profile;
  private final Path home;

  private Jvm(Profile profile, Path home) {
    this.profile = profile;
    this.home = home;
  }

  /** Returns the one that is running. */
  static Jvm own(Profile profile) {
    return new Jvm(profile, Path.of(System.getProperty("java.home")));
  }

  /** Throws unless the runtime starts and has 32 bits. */
  static Jvm of32Bits(Path home) throws IOException {
    Jvm jvm = new Jvm(Profile.BITS_32, home);
    List<String> command = jvm.command();
    command.addAll(List.of("-XshowSettings:properties", "-version"));
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    if (!new String(process.getInputStream().readAllBytes(), UTF_8)
        .contains("sun.arch.data.model = 32")) {
      throw new IOException(home + " is not the home of a 32-bit Java runtime");
    }
    return jvm;
  }

  /** Returns the start of a command, to be added to. */
  List<String> command() {
    List<String> command = new ArrayList<>(List.of(home.resolve("bin").resolve("java").toString()));
    command.addAll(profile.jvmArguments());
    return command;
  }
}
