<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.csprop</groupId>
    <artifactId>csprop-parent</artifactId>
    <version>0.2.0</version>
  </parent>
  <artifactId>csprop-dnssec</artifactId>
  <description>The gateway's resolver and the device's DNSSEC validator.</description>

  <dependencies>
    <dependency>
      <groupId>org.csprop</groupId>
      <artifactId>csprop-core</artifactId>
    </dependency>
    <dependency>
      <groupId>dnsjava</groupId>
      <artifactId>dnsjava</artifactId>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-simple</artifactId>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>com.google.code.gson</groupId>
      <artifactId>gson</artifactId>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>com.github.ben-manes.caffeine</groupId>
      <artifactId>caffeine</artifactId>
      <optional>true</optional>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <executions>
          <execution>
            <id>csprop-resolver</id>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <outputFile>${project.build.directory}/csprop-resolver.jar</outputFile>
              <transformers combine.children="append">
                <transformer implementation="org.apache.maven.plugins.shade.resource.ManifestResourceTransformer">
                  <mainClass>org.csprop.dnssec.cli.ResolverMain</mainClass>
                  <manifestEntries>
                    <Implementation-Version>${project.version}</Implementation-Version>
                  </manifestEntries>
                </transformer>
                <transformer implementation="org.apache.maven.plugins.shade.resource.IncludeResourceTransformer">
                  <resource>simplelogger.properties</resource>
                  <file>${project.basedir}/../csprop-core/src/runnable/simplelogger.properties</file>
                </transformer>
              </transformers>
            </configuration>
          </execution>
          <execution>
            <id>csprop-validator</id>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <outputFile>${project.build.directory}/csprop-validator.jar</outputFile>
              <!-- A device gets only the classes that its commands reach, and so no gateway. -->
              <minimizeJar>true</minimizeJar>
              <entryPoints>
                <entryPoint>org.csprop.dnssec.cli.ValidatorMain</entryPoint>
              </entryPoints>
              <filters combine.children="append">
                <filter>
                  <artifact>org.csprop:*</artifact>
                  <excludes>
                    <exclude>**/package-info.class</exclude>
                  </excludes>
                </filter>
                <filter>
                  <artifact>org.bouncycastle:*</artifact>
                  <excludes>
                    <exclude>META-INF/services/*</exclude>
                    <exclude>**/*.properties</exclude>
                  </excludes>
                </filter>
              </filters>
              <transformers combine.children="append">
                <transformer implementation="org.apache.maven.plugins.shade.resource.ManifestResourceTransformer">
                  <mainClass>org.csprop.dnssec.cli.ValidatorMain</mainClass>
                  <manifestEntries>
                    <Implementation-Version>${project.version}</Implementation-Version>
                  </manifestEntries>
                </transformer>
                <transformer implementation="org.apache.maven.plugins.shade.resource.IncludeResourceTransformer">
                  <resource>simplelogger.properties</resource>
                  <file>${project.basedir}/../csprop-core/src/runnable/simplelogger.properties</file>
                </transformer>
              </transformers>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
