package org.csprop.cli.config;

import java.io.File;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.Stack;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.csprop.cli.config.ConfigFile.Setting;
import org.csprop.ops.Printable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.IParameterPreprocessor;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;

/**
 * Adds a config file's settings to a command's arguments before they are parsed. Unlike defaults,
 * arguments can repeat, and they count for required options and groups.
 */
public final class ConfigArguments implements IParameterPreprocessor {
  /** For each option that the file sets, by its long name, the line of each value. */
  private final Map<String, Map<String, Setting>> origins = new HashMap<>();

  private final List<Setting> passedOver = new ArrayList<>();

  private @Nullable Set<String> othersOptions;

  private ConfigArguments() {}

  /** Prepares every command and subcommand that has {@link ConfigOption}. */
  public static void install(CommandLine line) {
    if (line.getCommandSpec().findOption(ConfigOption.NAME) != null) {
      line.getCommandSpec().preprocessor(new ConfigArguments());
    }
    line.getSubcommands().values().forEach(ConfigArguments::install);
  }

  /** Returns the file and line that caused a mistake, as the start of a message, or nothing. */
  public static String locate(CommandLine line, Exception error) {
    ConfigArguments config = of(line);
    if (error instanceof BadValue) {
      return config.placeOf(((BadValue) error).option, ((BadValue) error).value);
    }
    if (error instanceof ParameterException) {
      ParameterException refused = (ParameterException) error;
      if (refused.getArgSpec() instanceof OptionSpec) {
        return config.placeOf(
            ((OptionSpec) refused.getArgSpec()).longestName(), refused.getValue());
      }
    }
    return "";
  }

  /** Tells whether an option's value came from the config file. */
  public static boolean isFromFile(CommandLine line, String option) {
    return of(line).origins.containsKey(option);
  }

  /** Returns the values in the file for an option that only {@link ReadsConfigOf another} has. */
  public static List<String> passedOver(CommandLine line, String name) {
    return of(line).passedOver.stream()
        .filter(setting -> setting.name.equals(name))
        .flatMap(setting -> Stream.ofNullable(setting.value))
        .collect(Collectors.toList());
  }

  private static ConfigArguments of(CommandLine line) {
    IParameterPreprocessor installed = line.getCommandSpec().preprocessor();
    return installed instanceof ConfigArguments
        ? (ConfigArguments) installed
        : new ConfigArguments();
  }

  /** A mistake in the option as a whole is put at its first line. */
  private String placeOf(String option, @Nullable String value) {
    Map<String, Setting> lines = origins.get(option);
    return lines == null
        ? ""
        : Printable.of(lines.getOrDefault(value, lines.values().iterator().next()).place());
  }

  @Override
  @SuppressWarnings("JdkObsolete") // The stack is picocli's.
  public boolean preprocess(
      Stack<String> stack, CommandSpec command, ArgSpec unused, Map<String, Object> info) {
    origins.clear();
    passedOver.clear();
    List<String> args = new ArrayList<>(stack);
    Collections.reverse(args);
    List<String> options = args.contains("--") ? args.subList(0, args.indexOf("--")) : args;
    List<OptionSpec> given =
        command.options().stream()
            .filter(option -> options.stream().anyMatch(arg -> names(arg, option)))
            .collect(Collectors.toList());
    Optional<String> file = fileIn(options);
    if (file.isEmpty() || given.stream().anyMatch(ConfigArguments::isHelp)) {
      return false;
    }
    try {
      // They go last, where an option that takes many values cannot swallow a positional one.
      options.addAll(arguments(ConfigFile.read(Path.of(file.get())), command, given));
    } catch (IOException | InvalidPathException e) {
      origins.clear();
      throw new ParameterException(command.commandLine(), e.getMessage());
    }
    Collections.reverse(args);
    stack.clear();
    stack.addAll(args);
    return false;
  }

  private static Optional<String> fileIn(List<String> args) {
    for (int i = 0; i < args.size(); i++) {
      if (args.get(i).startsWith(ConfigOption.NAME + "=")) {
        return Optional.of(args.get(i).substring(ConfigOption.NAME.length() + 1));
      }
      if (args.get(i).equals(ConfigOption.NAME) && i + 1 < args.size()) {
        return Optional.of(args.get(i + 1));
      }
    }
    return Optional.empty();
  }

  private static boolean names(String arg, OptionSpec option) {
    for (String name : option.names()) {
      if (arg.equals(name) || arg.startsWith(name.length() == 2 ? name : name + "=")) {
        return true;
      }
    }
    return false;
  }

  private static boolean isHelp(OptionSpec option) {
    return option.usageHelp() || option.versionHelp();
  }

  private List<String> arguments(
      List<Setting> settings, CommandSpec command, List<OptionSpec> given) throws IOException {
    List<String> arguments = new ArrayList<>();
    Map<OptionSpec, Setting> seen = new HashMap<>();
    for (Setting setting : settings) {
      if (!command.optionsMap().containsKey("--" + setting.name)
          && othersOptions(command).contains("--" + setting.name)) {
        passedOver.add(setting);
        continue;
      }
      OptionSpec option = option(setting, command);
      Setting earlier = seen.put(option, setting);
      if (earlier != null && !option.isMultiValue()) {
        throw setting.mistake(
            "'" + setting.name + "' is already set on line " + earlier.line + "; keep one");
      }
      boolean wanted = given.stream().noneMatch(other -> overrides(other, option));
      if (option.arity().max() == 0) {
        if (isOn(setting) && wanted) {
          arguments.add(option.longestName());
          note(setting, option, "");
        }
        continue;
      }
      for (String value : values(setting, option)) {
        if (wanted) {
          arguments.add(option.longestName() + "=" + value);
          note(setting, option, value);
        }
      }
    }
    return arguments;
  }

  private void note(Setting setting, OptionSpec option, String value) throws IOException {
    if (option.group() != null && option.group().exclusive()) {
      for (OptionSpec other : option.group().options()) {
        if (!other.equals(option) && origins.containsKey(other.longestName())) {
          throw setting.mistake(
              other.longestName()
                  + " and "
                  + option.longestName()
                  + " are mutually exclusive; keep one");
        }
      }
    }
    origins
        .computeIfAbsent(option.longestName(), name -> new LinkedHashMap<>())
        .put(value, setting);
  }

  private Set<String> othersOptions(CommandSpec command) {
    if (othersOptions == null) {
      ReadsConfigOf other = command.userObject().getClass().getAnnotation(ReadsConfigOf.class);
      othersOptions =
          other == null
              ? Set.of()
              : CommandSpec.forAnnotatedObject(other.value()).optionsMap().keySet();
    }
    return othersOptions;
  }

  private static OptionSpec option(Setting setting, CommandSpec command) throws IOException {
    OptionSpec option = command.optionsMap().get("--" + setting.name);
    if (option == null) {
      throw setting.mistake("unknown option '" + setting.name + "'");
    }
    if (isHelp(option) || option.longestName().equals(ConfigOption.NAME)) {
      throw setting.mistake("'" + setting.name + "' works only on the command line");
    }
    return option;
  }

  /** Tells whether a given option is the file's option. Those of one group are alternatives. */
  private static boolean overrides(OptionSpec given, OptionSpec inFile) {
    return given.equals(inFile)
        || (given.group() != null && given.group().options().contains(inFile));
  }

  private static boolean isOn(Setting setting) throws IOException {
    String value = setting.value == null ? "true" : setting.value.toLowerCase(Locale.ROOT);
    if (!value.matches("true|yes|on|1|false|no|off|0")) {
      throw setting.mistake("'" + setting.name + "' is true or false, not '" + setting.value + "'");
    }
    return value.matches("true|yes|on|1");
  }

  private static List<String> values(Setting setting, OptionSpec option) throws IOException {
    @Nullable String value = setting.value;
    if (value == null || value.matches("[\\s,]*")) {
      throw setting.mistake("'" + setting.name + "' needs a value, " + option.paramLabel());
    }
    if (List.of(option.auxiliaryTypes()).contains(Path.class)) {
      // After a colon other than a drive's may come a password, which must not be tidied or shown.
      String path = value.replaceFirst(File.separatorChar == '/' ? ":.*" : "(?<=..):.*", ":");
      String rest = value.substring(path.length());
      try {
        return List.of(value.equals("-") ? value : setting.file.resolveSibling(path) + rest);
      } catch (InvalidPathException e) {
        throw setting.mistake("'" + path + "' is not a path");
      }
    }
    boolean isList = option.arity().max() > 1 || !option.splitRegex().isEmpty();
    return isList ? List.of(value.replace(',', ' ').strip().split("\\s+")) : List.of(value);
  }
}
