package org.csprop.bench.results;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import com.google.gson.JsonPrimitive;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Function;
import org.csprop.ops.InputFile;

/** A JSON object on disk that says which format it has, and which version of it. */
public final class JsonFile {
  /** Reads and writes our plain classes field by field. */
  public static final Gson GSON = new GsonBuilder().disableHtmlEscaping().create();

  private static final int VERSION = 1;
  private static final int MAX_BYTES = 16 << 20;

  private JsonFile() {}

  /** Returns an object's bytes, with the format and version first. */
  public static byte[] encode(String format, JsonObject content) {
    JsonObject object = new JsonObject();
    object.addProperty("format", format);
    object.addProperty("version", VERSION);
    content.asMap().forEach(object::add);
    return (GSON.toJson(object) + "\n").getBytes(UTF_8);
  }

  /** Reads a file. Whatever the parser throws is reported as damage to the file. */
  public static <T> T read(Path file, String format, Function<JsonObject, T> parser)
      throws IOException {
    String text = InputFile.text(file, MAX_BYTES);
    try {
      JsonObject object = JsonParser.parseString(text).getAsJsonObject();
      if (!new JsonPrimitive(format).equals(object.get("format"))) {
        throw new IOException(file + " is not a file of format " + format);
      }
      if (object.get("version").getAsInt() != VERSION) {
        throw new IOException(
            file + " has version " + object.get("version") + ", and this release reads " + VERSION);
      }
      return parser.apply(object);
    } catch (RuntimeException e) {
      // Gson reports a missing or mistyped field with many kinds of unchecked exception.
      throw new IOException(file + " is damaged: it is not whole JSON of format " + format, e);
    }
  }
}
