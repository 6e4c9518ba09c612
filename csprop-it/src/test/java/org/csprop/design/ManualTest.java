package org.csprop.design;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The manual's Java compiles, with no type of ours but those that the API check holds. */
class ManualTest {
  private static final Path PROJECT = Path.of("..");
  private static final Pattern SNIPPET = Pattern.compile("(?s)```java\n(.*?)```");
  private static final Pattern METHOD = Pattern.compile("(?ms)^static .*?^}\n");
  private static final Pattern API_TYPE = Pattern.compile("<include>(org\\.csprop\\.[\\w.]+)<");
  private static final String OTHERS =
      """
      import static java.nio.charset.StandardCharsets.UTF_8;
      import java.io.*; import java.net.*; import java.nio.file.*; import java.security.*;
      import java.security.interfaces.*; import java.time.*; import java.util.*;
      import javax.net.ssl.*; import okhttp3.OkHttpClient; import org.eclipse.paho.client.mqttv3.*;
      import org.xbill.DNS.Type; import java.net.http.HttpClient; import java.util.concurrent.Executors;
      import io.netty.handler.ssl.SslHandler;
      """;

  /** What a snippet takes its reader to have. */
  private static final String GIVEN =
      "byte[] message, signature; SecureRandom random; RSAPublicKey rsaPublicKey; ECPublicKey"
          + " ecPublicKey; Pairing withAlice;";

  @Test
  void everySnippetCompiles(@TempDir Path dir) throws IOException {
    String api =
        found(API_TYPE, PROJECT.resolve("pom.xml"))
            .map(t -> "import " + t + ";")
            .collect(joining());
    List<String> sources = new ArrayList<>();
    try (Stream<Path> pages = Files.list(PROJECT.resolve("docs"))) {
      for (Path page : pages.filter(file -> file.toString().endsWith(".md")).toList()) {
        for (String snippet : found(SNIPPET, page).toList()) {
          String name = page.getFileName().toString().replaceAll("\\W", "_") + sources.size();
          String methods = METHOD.matcher(snippet).results().map(m -> m.group()).collect(joining());
          String source =
              "%s%s\nclass %s { %s\n%s void run() throws Exception {\n%s}}"
                  .formatted(
                      OTHERS, api, name, GIVEN, methods, METHOD.matcher(snippet).replaceAll(""));
          sources.add(Files.writeString(dir.resolve(name + ".java"), source).toString());
        }
      }
    }
    assertThat(sources).hasSizeGreaterThan(5);

    List<String> arguments = new ArrayList<>(List.of("--release", "11", "-proc:none"));
    arguments.addAll(List.of("-encoding", "UTF-8", "-cp", System.getProperty("java.class.path")));
    arguments.addAll(sources);
    ByteArrayOutputStream errors = new ByteArrayOutputStream();
    int exit =
        ToolProvider.getSystemJavaCompiler()
            .run(null, errors, errors, arguments.toArray(String[]::new));
    assertThat(exit).as(errors.toString()).isZero();
  }

  private static Stream<String> found(Pattern pattern, Path file) throws IOException {
    return pattern.matcher(Files.readString(file)).results().map(match -> match.group(1));
  }
}
