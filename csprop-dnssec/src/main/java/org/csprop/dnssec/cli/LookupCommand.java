package org.csprop.dnssec.cli;

import static org.csprop.ops.Addresses.MAX_PORT;

import java.io.IOException;
import java.io.PrintWriter;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.csprop.cli.config.BadValue;
import org.csprop.cli.config.ConfigArguments;
import org.csprop.cli.config.ConfigOption;
import org.csprop.cli.config.ReadsConfigOf;
import org.csprop.dnssec.device.LookupResult;
import org.csprop.dnssec.device.Status;
import org.csprop.dnssec.device.TrustAnchors;
import org.csprop.dnssec.device.Validator;
import org.csprop.ops.Addresses;
import org.csprop.ops.DnsSd;
import org.jspecify.annotations.Nullable;
import org.xbill.DNS.Record;
import org.xbill.DNS.ResolverConfig;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "lookup",
    customSynopsis = "csprop-validator lookup [@HOST...] [OPTIONS] (NAME [TYPE] | -f FILE)",
    description = "Looks up names through a gateway, and validates them on this device.",
    sortOptions = false,
    exitCodeListHeading = "%nExit codes (with -f, the first of 1, 4 and 3 that occurred):%n",
    exitCodeList = {"0:secure", "1:bogus", "2:a mistake", "3:provably unsigned", "4:no answer"},
    footer = {
      "%n@HOST replaces --gateway and --resolv-file, and a typed -a replaces --state.",
      "In a file of names, # and ; start comments.",
      "%n--json prints name, type, status, rcode, answers (name, type, ttl and data),",
      "reason (null if secure), checks (the signatures that witness, paper and full",
      "accepted) and roundTrips (DNS queries), in input order. --trace adds trace.",
      "Keys that were validated earlier in the run are not counted again. In a fresh",
      "JVM, the costs that --trace shows are mostly class loading.",
      "%nExample:",
      "  java -jar csprop-validator.jar lookup @192.168.1.1 example.com AAAA"
    })
@ReadsConfigOf(DaemonCommand.class)
final class LookupCommand implements Callable<Integer> {

  @Spec CommandSpec spec;

  @Parameters(
      paramLabel = "[@HOST] NAME [TYPE]",
      hideParamSyntax = true,
      description = "The gateways (default: the system's resolver), name and type (default: A).")
  List<String> words = new ArrayList<>();

  @Option(
      names = {"-p", "--port"},
      paramLabel = "PORT",
      description = "The gateway's port (default: 53).")
  @Nullable Integer port;

  @Option(
      names = {"-f", "--file"},
      paramLabel = "FILE",
      description = "Look up one NAME [TYPE] per line; - is standard input.")
  @Nullable Path file;

  @Mixin ValidatorOptions options;
  @Mixin ConfigOption config;

  @Option(
      names = "--state",
      paramLabel = "FILE",
      description = "Take the anchors from a daemon's state file, if it has made one yet.")
  @Nullable Path state;

  @Option(
      names = "--timeout",
      paramLabel = "SECONDS",
      description = "How long to wait for each reply (default: ${DEFAULT-VALUE}).")
  int timeout = 8;

  @Option(names = "--trace", description = "Show each link, how it was checked and its cost.")
  boolean trace;

  @Option(names = "--json", description = "Print one JSON object per lookup, on one line.")
  boolean json;

  @Override
  public Integer call() throws IOException, InterruptedException {
    List<Record> questions = questions();
    PrintWriter out = spec.commandLine().getOut();
    Set<Status> seen = EnumSet.noneOf(Status.class);
    FallbackWarnings warnings = new FallbackWarnings();
    TrustAnchors anchors = anchors();
    List<InetSocketAddress> gateways = gateways();
    try (Validator validator = options.validator(() -> gateways, timeout, anchors)) {
      for (Record question : questions) {
        LookupResult result = validator.lookup(question.getName(), question.getType());
        out.println(json ? JsonReport.of(result, trace) : TextReport.of(result, trace));
        seen.add(result.status());
        warnings.count(result);
      }
    }
    warnings.print(spec.commandLine().getErr(), options.device.check());
    if (seen.contains(Status.BOGUS)) {
      return 1;
    }
    if (seen.contains(Status.ERROR)) {
      return 4;
    }
    return seen.contains(Status.INSECURE) ? 3 : 0;
  }

  private TrustAnchors anchors() {
    boolean isTyped =
        options.anchorFile != null && !ConfigArguments.isFromFile(spec.commandLine(), "--anchors");
    boolean isYetToBeMade =
        state != null
            && Files.notExists(state)
            && ConfigArguments.isFromFile(spec.commandLine(), "--state");
    return state == null || isTyped || isYetToBeMade
        ? options.anchors()
        : BadValue.check("--state", state, TrustAnchors::read);
  }

  /** The daemon whose config file this may be is no gateway here either. */
  private List<InetSocketAddress> gatewaysInFile() {
    List<String> listening = ConfigArguments.passedOver(spec.commandLine(), "listen");
    if (listening.isEmpty() && ConfigArguments.isFromFile(spec.commandLine(), "--resolv-file")) {
      listening = List.of(ListenOption.DEFAULT);
    }
    List<InetSocketAddress> daemon =
        BadValue.checkEach(
            "--listen", listening, text -> Addresses.parse(text, ListenOption.DNS_PORT));
    List<String> news = new ArrayList<>();
    Optional<ResolvFile> named = options.resolvFile(daemon, news::add);
    List<InetSocketAddress> found = named.map(ResolvFile::gateways).orElse(List.of());
    if (named.isPresent()
        && found.isEmpty()
        && options.gateways.isEmpty()
        && !options.discover.isOn()) {
      throw new BadValue("--resolv-file", news.get(0));
    }
    return found.stream().map(this::atPort).collect(Collectors.toList());
  }

  private List<Record> questions() throws IOException {
    List<String> typed =
        words.stream().filter(w -> !w.startsWith("@")).collect(Collectors.toList());
    if (typed.isEmpty() == (file == null)) {
      throw new IllegalArgumentException("give either a NAME or -f FILE");
    }
    return file != null
        ? BadValue.check("--file", file, Questions::read)
        : List.of(Questions.parse(typed));
  }

  private List<InetSocketAddress> gateways() throws InterruptedException {
    if (port != null && (port < 1 || port > MAX_PORT)) {
      throw new BadValue("--port", "the port must be from 1 to " + MAX_PORT);
    }
    List<InetSocketAddress> gateways = new ArrayList<>();
    for (String word : words) {
      if (word.startsWith("@")) {
        gateways.add(atPort(Addresses.parse(word.substring(1), ListenOption.DNS_PORT)));
      }
    }
    // A gateway on the command line replaces those in a config file.
    if (gateways.isEmpty()) {
      options.gateways.forEach(
          text -> gateways.add(atPort(ListenOption.remote("--gateway", text))));
      gateways.addAll(gatewaysInFile());
    }
    gateways.addAll(options.discover.find(DnsSd.Service.DNS));
    return gateways.isEmpty() && !options.discover.isOn()
        ? List.of(atPort(ResolverConfig.getCurrentConfig().server()))
        : gateways;
  }

  private InetSocketAddress atPort(InetSocketAddress address) {
    return port == null ? address : new InetSocketAddress(address.getAddress(), port);
  }
}
