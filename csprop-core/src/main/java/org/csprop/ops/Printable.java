package org.csprop.ops;

/** Makes text from a user or the network safe for a terminal or a log. */
public final class Printable {
  private static final int MAX_LENGTH = 1000;

  private Printable() {}

  /** Returns the text on one line of bounded length, with invisible characters escaped. */
  public static String of(String text) {
    StringBuilder out = new StringBuilder();
    for (int i = 0; i < Math.min(text.length(), MAX_LENGTH); i++) {
      char c = text.charAt(i);
      int type = Character.getType(c);
      if (type == Character.CONTROL
          || type == Character.FORMAT
          || type == Character.LINE_SEPARATOR
          || type == Character.PARAGRAPH_SEPARATOR) {
        out.append(String.format("\\u%04x", (int) c));
      } else {
        out.append(c);
      }
    }
    return text.length() > MAX_LENGTH ? out + "..." : out.toString();
  }

  /** Returns an exception's message, or its type if it has none. */
  public static String of(Throwable error) {
    String message = error.getMessage();
    return of(message == null ? error.getClass().getSimpleName() : message);
  }
}
