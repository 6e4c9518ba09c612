package org.csprop.cli.header;

/** A C++ header as it grows. Every name in it starts with the one that the user chose. */
public final class HeaderText {
  private static final int BYTES_PER_LINE = 16;

  /** The constant that a sketch names. */
  public final String name;

  private final StringBuilder text = new StringBuilder();

  /** Starts the header of a command, for one of the library's own headers. */
  public HeaderText(String command, String include, String name) {
    this.name = name;
    text.append("// Written by csprop.jar ").append(command).append(".\n#pragma once\n");
    add("#include <" + include + ">");
  }

  /** Refuses what an option gives as the name, unless it can be a constant's. */
  public static void checkName(String option, String name) {
    if (!name.matches("[A-Za-z]\\w{0,63}")) {
      throw new IllegalArgumentException(
          option + " takes a letter and then up to 63 letters, digits or underscores");
    }
  }

  /** Adds a paragraph. */
  public void add(String paragraph) {
    text.append('\n').append(paragraph).append('\n');
  }

  /**
   * Adds a comment from any text. A backslash or a trigraph at its end would take the next line.
   */
  public void comment(String words) {
    add("// " + words.replaceAll("[^ -~]|[\\\\?]", "_"));
  }

  /** Adds an array, and returns its name. */
  public String array(String suffix, byte[] bytes) {
    StringBuilder values = new StringBuilder();
    for (int i = 0; i < bytes.length; i++) {
      values.append(i % BYTES_PER_LINE == 0 ? "\n    " : " ");
      values.append(String.format("0x%02x,", bytes[i]));
    }
    add("const uint8_t " + name + suffix + "[] = {" + values + "};");
    return name + suffix;
  }

  /** Adds the array that has the chosen name, and its count. */
  void list(String type, Iterable<String> entries) {
    add(
        String.format(
            "const %s %s[] = {\n    %s};\nconst size_t %2$sCount = sizeof %2$s / sizeof %2$s[0];",
            type, name, String.join(",\n    ", entries)));
  }

  @Override
  public String toString() {
    return text.toString();
  }
}
