package org.csprop.cli.header;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import org.bouncycastle.asn1.x509.Certificate;
import org.csprop.cli.rsa.OutputOption;
import org.csprop.ops.Pem;
import org.csprop.ops.Text;
import org.csprop.ops.io.InputFile;
import org.csprop.ops.io.KeyFile;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The {@code header} command. */
@Command(
    name = "header",
    description = {
      "Turns a key, certificates or DNSSEC anchors into a header for a sketch.",
      "Of a private key, only the public half is written."
    },
    footer = "%nExample:%n  java -jar csprop.jar header vendor.pub --name kVendor --out vendor.h")
public final class HeaderCommand implements Callable<Integer> {
  private static final Pattern PEM = Pattern.compile("(?i)-+ ?BEGIN ");

  @Mixin OutputOption out;

  @Option(
      names = "--name",
      paramLabel = "NAME",
      description = "The constant's name (default: kKey, kRoots or kAnchors).")
  @Nullable String name;

  @Option(
      names = "--key-only",
      description = "Write the first certificate's key, and not roots for TLS.")
  boolean keyOnly;

  @Parameters(
      paramLabel = "FILE",
      description = "A key or certificates in PEM or DER, or the root's DS or DNSKEY records.")
  Path file;

  @Override
  public Integer call() throws IOException {
    if (name != null) {
      HeaderText.checkName("--name", name);
    }
    byte[] content = InputFile.bytes(file, KeyFile.MAX_BYTES);
    try {
      out.write(headerOf(content).toString().getBytes(US_ASCII), file);
    } catch (IllegalArgumentException e) {
      throw new IOException(file + ": " + e.getMessage(), e);
    }
    return 0;
  }

  private HeaderText headerOf(byte[] content) throws IOException {
    HeaderText header;
    if (!keyOnly && !Pem.isDer(content) && !PEM.matcher(Text.of(content)).find()) {
      header = named("kAnchors");
      BoardAnchors.define(header, Text.of(content));
      return header;
    }
    List<Certificate> roots = keyOnly ? List.of() : KeyFile.certificates(file, content);
    if (roots.isEmpty()) {
      header = named("kKey");
      BoardKey.define(header, KeyFile.publicKey(file, content));
    } else {
      header = named("kRoots");
      BoardRoots.define(header, roots);
    }
    return header;
  }

  private HeaderText named(String usual) {
    return new HeaderText("header", "CSProp.h", Objects.requireNonNullElse(name, usual));
  }
}
