package org.csprop.release;

import static org.csprop.release.Release.PROJECT;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.csprop.testkit.Run;

/**
 * The manual's example project, built apart from this one on the published libraries. Its Maven
 * repository links to the developer's downloads, but nothing is unpacked among those.
 */
final class Example implements AutoCloseable {
  private final Path project;
  private final Path repository;
  private final List<Path> links = new ArrayList<>();

  Example(Path work) throws IOException {
    project = Files.createDirectory(work.resolve("example"));
    repository = work.resolve("m2");
    Path real = Path.of(System.getProperty("localRepository"));
    linkAllBut("org", real, repository);
    linkAllBut("csprop", real.resolve("org"), repository.resolve("org"));
  }

  /** Unpacks the libraries, compiles the example, and returns the jars that it depends on. */
  List<Path> build() throws IOException {
    Run.program(repository, "tar", "-xzf", Release.archive("maven-"), "--strip-components=1").ok();
    Run.program(PROJECT.resolve("docs/example"), "cp", "-R", "pom.xml", "src", project).ok();
    mvn(project, "compile dependency:build-classpath -Dmdep.outputFile=target/classpath");
    return Stream.of(jars().split(File.pathSeparator)).map(Path::of).toList();
  }

  String classPath() throws IOException {
    return project.resolve("target/classes") + File.pathSeparator + jars();
  }

  @Override
  public void close() throws IOException {
    for (Path link : links) {
      Files.delete(link);
    }
  }

  private String jars() throws IOException {
    return Files.readString(project.resolve("target/classpath"));
  }

  private void mvn(Path directory, String line) {
    Run.program(directory, "mvn", "-B", "-q", "-Dmaven.repo.local=" + repository, line.split(" "))
        .ok();
  }

  private void linkAllBut(String name, Path from, Path to) throws IOException {
    Files.createDirectory(to);
    try (Stream<Path> entries = Files.list(from)) {
      for (Path entry : entries.filter(each -> !each.endsWith(name)).toList()) {
        links.add(Files.createSymbolicLink(to.resolve(entry.getFileName()), entry));
      }
    }
  }
}
