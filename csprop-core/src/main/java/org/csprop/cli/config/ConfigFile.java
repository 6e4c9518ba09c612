package org.csprop.cli.config;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.csprop.ops.Text;
import org.csprop.ops.io.InputFile;
import org.jspecify.annotations.Nullable;

/** The syntax of a config file: {@code name = value} lines, quotes and comments. */
public final class ConfigFile {
  public static final int MAX_BYTES = 1 << 16;

  private static final Pattern LINE =
      Pattern.compile("(?:--)?([A-Za-z][\\w-]*+)\\s*+(?:#.*|=(.*))?");
  private static final Pattern QUOTED =
      Pattern.compile("(?:\"([^\"]*+)\"|'([^']*+)')\\s*+(?:#.*)?");
  private static final Pattern COMMENT = Pattern.compile("\\s#");

  private ConfigFile() {}

  /** One line. The name is in lower case, and a name that stands alone has no value. */
  public static final class Setting {
    final Path file;
    final int line;
    public final String name;
    final @Nullable String value;

    private Setting(Path file, int line, String name, @Nullable String value) {
      this.file = file;
      this.line = line;
      this.name = name;
      this.value = value;
    }

    /** Returns the start of a message about this line. */
    String place() {
      return ConfigFile.place(file, line);
    }

    IOException mistake(String cause) {
      return new IOException(place() + cause);
    }
  }

  public static List<Setting> read(Path file) throws IOException {
    List<Setting> settings = new ArrayList<>();
    String[] lines = InputFile.text(file, MAX_BYTES).split("\n", -1);
    for (int number = 1; number <= lines.length; number++) {
      String text = lines[number - 1].strip();
      if (text.isEmpty() || text.startsWith("#") || text.startsWith(";")) {
        continue;
      }
      Matcher line = LINE.matcher(text);
      String value =
          line.matches() && line.group(2) != null
              ? value(line.group(2), place(file, number))
              : null;
      if (!Text.isDecoded(line.matches() ? String.valueOf(value) : text)) {
        throw new IOException(place(file, number) + Text.UNDECODABLE);
      }
      if (!line.matches()) {
        // The line is not repeated, since it may hold a password.
        throw new IOException(place(file, number) + "expected 'name = value'");
      }
      String name = line.group(1).toLowerCase(Locale.ROOT).replace('_', '-');

      settings.add(new Setting(file, number, name, value));
    }
    return settings;
  }

  private static String value(String text, String place) throws IOException {
    String value = text.strip();
    if (!value.startsWith("\"") && !value.startsWith("'")) {
      return COMMENT.split(text, 2)[0].strip();
    }
    Matcher quoted = QUOTED.matcher(value);
    if (!quoted.matches()) {
      throw new IOException(place + "put one pair of quotes round the whole value, or none");
    }
    return quoted.group(quoted.group(1) != null ? 1 : 2);
  }

  private static String place(Path file, int line) {
    return file + ", line " + line + ": ";
  }
}
