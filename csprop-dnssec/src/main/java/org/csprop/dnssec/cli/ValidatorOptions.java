package org.csprop.dnssec.cli;

import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.csprop.cli.config.BadValue;
import org.csprop.cli.rsa.DeviceOptions;
import org.csprop.cli.service.DiscoverOption;
import org.csprop.dnssec.device.Gateways;
import org.csprop.dnssec.device.TrustAnchors;
import org.csprop.dnssec.device.Validator;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of every command that validates DNSSEC. */
final class ValidatorOptions {
  @Option(
      names = "--gateway",
      paramLabel = "HOST:PORT",
      description = "A gateway. With several, the next takes over when one fails or lies.")
  List<String> gateways = new ArrayList<>();

  @Option(
      names = "--resolv-file",
      paramLabel = "FILE",
      description = "Take gateways from the nameserver lines of this file, as DHCP writes them.")
  @Nullable Path resolvFile;

  @Mixin DiscoverOption discover;

  @Option(
      names = {"-a", "--anchors"},
      paramLabel = "FILE",
      description =
          "Trust anchors in zone, BIND, dnsmasq or --state format (default: the DNS root's).")
  @Nullable Path anchorFile;

  @Option(
      names = "--negative-anchor",
      paramLabel = "NAME",
      split = ",",
      description = "Leave this local name, and all below it, unchecked. May be repeated.")
  List<String> negativeAnchors = new ArrayList<>();

  @Option(
      names = "--trust-sha1",
      description = "Count zones signed with RSASHA1 as secure. By RFC 9905 they are insecure.")
  boolean trustSha1;

  @Mixin DeviceOptions device;

  TrustAnchors anchors() {
    return anchorFile == null
        ? TrustAnchors.root()
        : BadValue.check("--anchors", anchorFile, TrustAnchors::read);
  }

  /** Returns the file that names gateways, read once. */
  Optional<ResolvFile> resolvFile(List<InetSocketAddress> own, Consumer<String> news) {
    Optional<ResolvFile> file =
        Optional.ofNullable(resolvFile).map(path -> new ResolvFile(path, own, news));
    file.ifPresent(ResolvFile::read);
    return file;
  }

  Validator validator(
      Supplier<List<InetSocketAddress>> addresses, int timeoutSeconds, TrustAnchors anchors) {
    if (timeoutSeconds < 1) {
      throw new BadValue("--timeout", "--timeout must be at least 1 second");
    }
    Validator.Builder builder =
        Validator.through(Gateways.at(addresses, Duration.ofSeconds(timeoutSeconds)))
            .anchors(anchors)
            .cachedAnswers(0)
            .negativeAnchors(
                BadValue.checkEach("--negative-anchor", negativeAnchors, Questions::zone))
            .checker(device.checker());
    if (device.requiresProofs()) {
      builder.requireProofs();
    }
    if (trustSha1) {
      builder.trustSha1();
    }
    device.time().ifPresent(builder::at);
    return builder.build();
  }
}
