package org.csprop.bench.results;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import com.google.gson.JsonPrimitive;
import com.google.gson.Strictness;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.csprop.ops.io.InputFile;

/** A JSON object on disk that says which format it has, and which version of it. */
public final class JsonFile {
  /** Reads and writes our plain classes field by field. */
  public static final Gson GSON = new GsonBuilder().disableHtmlEscaping().create();

  private static final Gson WITH_NULLS = new GsonBuilder().serializeNulls().create();

  /** The newest version of each format, if above 1. Version 2 of the results adds a profile. */
  private static final Map<String, Integer> VERSIONS = Map.of("csprop-results", 2);

  private static final int MAX_BYTES = 16 << 20;

  static final Pattern COMMENT = Pattern.compile("(?s)(^|[\\s,])(#|//).*");

  private JsonFile() {}

  private static final class MissingField extends RuntimeException {
    private static final long serialVersionUID = 1;

    MissingField(String name) {
      super("the field \"" + name + "\" is missing, or is in other letter case");
    }
  }

  /** Returns an object's bytes, with the format and version first. */
  public static byte[] encode(String format, JsonObject content) {
    JsonObject object = new JsonObject();
    object.addProperty("format", format);
    object.addProperty("version", newest(format));
    content.asMap().forEach(object::add);
    return (GSON.toJson(object) + "\n").getBytes(UTF_8);
  }

  /** Reads a file. Whatever the parser throws is reported as damage to the file. */
  public static <T> T read(Path file, String format, Function<JsonObject, T> parser)
      throws IOException {
    String text = InputFile.text(file, MAX_BYTES, COMMENT);
    try {
      JsonObject object = parse(text).getAsJsonObject();
      if (!new JsonPrimitive(format).equals(object.get("format"))) {
        throw new IOException(file + " is not a file of format " + format);
      }
      int version = field(object, "version").getAsInt();
      if (version < 1 || version > newest(format)) {
        throw new IOException(
            file + " has version " + version + ", and this release reads up to " + newest(format));
      }
      return parser.apply(object);
    } catch (MissingField e) {
      throw new IOException(file + " is damaged: " + e.getMessage(), e);
    } catch (RuntimeException e) {
      // Gson reports a mistyped field with many kinds of unchecked exception.
      throw new IOException(file + " is damaged: it is not whole JSON of format " + format, e);
    }
  }

  /** For a parser: fills a plain class. Gson alone would take a missing number as 0. */
  public static <T> T bind(JsonElement json, Class<T> type) {
    T bound = GSON.fromJson(json, type);
    requireFields(WITH_NULLS.toJsonTree(bound), json);
    return bound;
  }

  /** For a parser: returns a field that must be there. */
  static JsonElement field(JsonObject object, String name) {
    JsonElement value = object.get(name);
    if (value == null || value.isJsonNull()) {
      throw new MissingField(name);
    }
    return value;
  }

  /** Parses one value. Gson's own shortcut takes comments everywhere but after the value. */
  static JsonElement parse(String text) {
    try (JsonReader reader = new JsonReader(new StringReader(text))) {
      reader.setStrictness(Strictness.LENIENT);
      JsonElement value = JsonParser.parseReader(reader);
      if (reader.peek() != JsonToken.END_DOCUMENT) {
        throw new JsonParseException("more follows the value");
      }
      return value;
    } catch (IOException e) {
      throw new JsonParseException(e);
    }
  }

  private static int newest(String format) {
    return VERSIONS.getOrDefault(format, 1);
  }

  private static void requireFields(JsonElement wanted, JsonElement given) {
    if (wanted.isJsonObject()) {
      wanted
          .getAsJsonObject()
          .asMap()
          .forEach((name, value) -> requireFields(value, field(given.getAsJsonObject(), name)));
    } else if (wanted.isJsonArray()) {
      for (int i = 0; i < wanted.getAsJsonArray().size(); i++) {
        requireFields(wanted.getAsJsonArray().get(i), given.getAsJsonArray().get(i));
      }
    }
  }
}
