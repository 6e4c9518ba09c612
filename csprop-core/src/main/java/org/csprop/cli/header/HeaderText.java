package org.csprop.cli.header;

/** A C++ header as it grows. Every name in it starts with the one that the user chose. */
final class HeaderText {
  private static final int BYTES_PER_LINE = 16;

  final String name;
  private final StringBuilder text = new StringBuilder();

  HeaderText(String name) {
    this.name = name;
    text.append("// Written by csprop.jar header.\n#pragma once\n\n#include <CSProp.h>\n");
  }

  /** Adds a paragraph. */
  void add(String paragraph) {
    text.append('\n').append(paragraph).append('\n');
  }

  /**
   * Adds a comment from any text. A backslash or a trigraph at its end would take the next line.
   */
  void comment(String words) {
    add("// " + words.replaceAll("[^ -~]|[\\\\?]", "_"));
  }

  /** Adds an array, and returns its name. */
  String array(String suffix, byte[] bytes) {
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
