package org.csprop.tls.cli;

import java.io.Console;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.csprop.cli.config.BadValue;
import org.csprop.ops.Printable;
import org.csprop.tls.device.PropagatingSocketFactory;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;
import picocli.CommandLine.TypeConversionException;

/** The device's own certificate and key, named as for curl. */
final class ClientKeyOptions {
  @Spec(Spec.Target.MIXEE)
  CommandSpec spec;

  @Option(
      names = "--cert",
      paramLabel = "FILE[:PASSWORD]",
      converter = FileAndPassword.class,
      description = "The client's certificate chain, or a PKCS#12 file with its key too.")
  @Nullable Path certificate;

  @Option(
      names = "--cert-type",
      paramLabel = "PEM|DER|P12",
      description = "Refuse a --cert in any other form (default: take any).")
  ClientKeyFile.@Nullable Form form;

  @Option(
      names = "--key",
      paramLabel = "FILE",
      description = "The client's RSA, EC or Ed25519 key (default: the one in --cert).")
  @Nullable Path key;

  @Option(
      names = "--pass",
      paramLabel = "PASSWORD",
      description =
          "For an encrypted key or a PKCS#12 file (default: ask on the terminal). Other users can"
              + " see a command line, so prefer a config file.")
  @Nullable String password;

  /** A password may have characters that no path can, and no message may show it. */
  static final class FileAndPassword implements ITypeConverter<Path> {
    @Override
    public Path convert(String text) {
      try {
        return Path.of(text);
      } catch (InvalidPathException whole) {
        try {
          return Path.of(text.replaceFirst("(?s):.*", ":"));
        } catch (InvalidPathException name) {
          throw new TypeConversionException("the file's name is not a path");
        }
      }
    }
  }

  void addTo(PropagatingSocketFactory.Builder builder) {
    if (certificate == null) {
      if (key != null || password != null || form != null) {
        String option = key != null ? "--key" : password != null ? "--pass" : "--cert-type";
        throw new BadValue(option, option + " needs --cert, the certificate that goes with it");
      }
      return;
    }
    ClientKeyFile file = read("--cert", takePasswordFrom(certificate));
    if (form != null && form != file.form) {
      throw new BadValue("--cert-type", file.path + " is " + file.form + ", not " + form);
    }
    builder.clientCertificate(
        BadValue.check("--cert", file, ClientKeyFile::chain),
        key == null
            ? BadValue.check("--cert", file, ClientKeyFile::key)
            : BadValue.check("--key", read("--key", key), ClientKeyFile::key));
  }

  private ClientKeyFile read(String option, Path file) {
    return BadValue.check(option, file, path -> new ClientKeyFile(path, () -> password(path)));
  }

  /** The password follows the name of a file, which may have colons of its own. */
  private Path takePasswordFrom(Path named) {
    if (!named.toString().contains(":") || Files.exists(named)) {
      return named;
    }
    // A path drops doubled and final slashes, which a password may have.
    List<String> typed = spec.findOption("--cert").originalStringValues();
    String whole = typed.isEmpty() ? named.toString() : typed.get(typed.size() - 1);
    int colon =
        IntStream.range(0, whole.length())
            .filter(at -> whole.charAt(at) == ':' && new File(whole.substring(0, at)).isFile())
            .findFirst()
            .orElse(whole.indexOf(':'));
    password = whole.substring(colon + 1);
    return Path.of(whole.substring(0, colon));
  }

  @SuppressWarnings("SystemConsoleNull") // Where it is not null with no terminal, it reads stdin.
  private Optional<char[]> password(Path file) {
    Console console = System.console();
    if (password != null || console == null) {
      return Optional.ofNullable(password).map(String::toCharArray);
    }
    return Optional.ofNullable(
        console.readPassword("Password for %s: ", Printable.of(file.toString())));
  }
}
