package org.csprop.dnssec.device.anchors;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.csprop.dnssec.device.validate.AnchorSet;
import org.csprop.ops.Printable;
import org.csprop.rsa.Hash;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.xbill.DNS.utils.base16;

/**
 * The state files of all a user's validators. Each writes only a file of its own, which is named
 * after its configured anchors, and reads them all when it starts.
 *
 * <p>A second validator with the same anchors takes {@code anchors-HASH-2.state}. Other anchors at
 * a start get another file, with the same effects as in one named file, but for two: withdrawing
 * even a revoked anchor leaves the learnt keys behind, and going back to earlier anchors brings
 * back what was learnt from them.
 */
final class AnchorDirectory {
  private static final Logger LOG = LoggerFactory.getLogger(AnchorDirectory.class);
  private static final int NAME_DIGITS = 16;

  private final Path directory;

  AnchorDirectory(Path directory) {
    this.directory = directory;
  }

  /**
   * Takes the first file for these anchors that no other validator holds.
   *
   * @return null if the directory cannot be made or read
   * @throws IOException if that file is damaged or unreadable
   */
  @Nullable AnchorStore claim(AnchorSet configured) throws IOException {
    try {
      create();
    } catch (IOException e) {
      LOG.warn("the anchors are kept only in memory: {}", Printable.of(e));
      return null;
    }
    String stem = "anchors-" + fingerprint(configured);
    for (int copy = 1; ; copy++) {
      String name = stem + (copy == 1 ? "" : "-" + copy) + ".state";
      try {
        return AnchorStore.open(directory.resolve(name));
      } catch (AnchorStore.InUse e) {
        LOG.debug("{} is another validator's", name);
      }
    }
  }

  /** Returns every state that can be read. Another's broken file must not stop this validator. */
  List<AnchorState> states() throws IOException {
    List<AnchorState> states = new ArrayList<>();
    try (DirectoryStream<Path> files = Files.newDirectoryStream(directory, "anchors*.state")) {
      for (Path file : files) {
        try {
          states.add(AnchorStore.read(file));
        } catch (IOException e) {
          LOG.warn("passing over another validator's state: {}", Printable.of(e));
        }
      }
    } catch (DirectoryIteratorException e) {
      throw new IOException("cannot list " + directory + ": " + e.getMessage(), e);
    }
    return states;
  }

  /** Whoever can write here can add a trusted key, so the directory is its owner's alone. */
  private void create() throws IOException {
    if (!Files.isDirectory(directory)) {
      try {
        if (directory.getFileSystem().supportedFileAttributeViews().contains("posix")) {
          var ownerOnly = PosixFilePermissions.fromString("rwx------");
          Files.createDirectories(directory, PosixFilePermissions.asFileAttribute(ownerOnly));
        } else {
          Files.createDirectories(directory);
        }
      } catch (IOException e) {
        throw new IOException("cannot create " + directory, e);
      }
    }
    if (!Files.isReadable(directory) || !Files.isExecutable(directory)) {
      throw new IOException("no permission to read " + directory);
    }
  }

  /** The order of the anchors, their TTLs and the case of their names make no difference. */
  private static String fingerprint(AnchorSet configured) {
    String anchors =
        configured.byZone().values().stream()
            .flatMap(List::stream)
            .map(ds -> (ds.getName() + " " + ds.rdataToString()).toLowerCase(Locale.ROOT))
            .sorted()
            .distinct()
            .collect(joining("\n"));
    String digest = base16.toString(Hash.SHA256.digest(anchors.getBytes(UTF_8)));
    return digest.substring(0, NAME_DIGITS).toLowerCase(Locale.ROOT);
  }
}
