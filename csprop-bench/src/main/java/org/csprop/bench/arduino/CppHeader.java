package org.csprop.bench.arduino;

import java.util.stream.Stream;

/** A generated C++ header. */
final class CppHeader {
  private static final int BYTES_PER_LINE = 20;

  private final StringBuilder text = new StringBuilder();

  /** Starts a header for a sketch. */
  CppHeader(String purpose) {
    this(purpose, "<Arduino.h>", "<CSProp.h>");
  }

  CppHeader(String purpose, String... includes) {
    lines("// " + purpose, "// Written by scripts/arduino-vectors; do not edit.", "#pragma once");
    lines(Stream.of(includes).map(file -> "#include " + file).toArray(String[]::new));
  }

  /** Adds a paragraph. */
  void lines(String... lines) {
    text.append(text.length() == 0 ? "" : "\n").append(String.join("\n", lines)).append('\n');
  }

  /** Adds an array that an AVR keeps in RAM. */
  void array(String name, byte[] bytes) {
    define("alignas(4) const uint8_t " + name + "[]", bytes);
  }

  /** Adds an array that stays in flash. */
  void stored(String name, byte[] bytes) {
    define("alignas(4) const uint8_t " + name + "[] PROGMEM", bytes);
  }

  private void define(String declaration, byte[] bytes) {
    StringBuilder values = new StringBuilder();
    for (int i = 0; i < bytes.length; i++) {
      values.append(i % BYTES_PER_LINE == 0 ? "\n    " : "").append(bytes[i] & 0xff).append(',');
    }
    lines(declaration + " = {" + values + "};");
  }

  @Override
  public String toString() {
    return text.toString();
  }
}
