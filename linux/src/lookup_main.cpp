// csprop-lookup: one validated lookup.
#include <getopt.h>
#include <netdb.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <time.h>

#include "record_text.h"
#include "report.h"

namespace csprop {
namespace os {
namespace {

namespace dns = detail::dns;

constexpr char kUsage[] = R"(Usage: csprop-lookup [@HOST...] [OPTIONS] NAME [TYPE]
Looks up a name through a gateway, and validates it on this device.

  @HOST               A gateway (default: those of the config file or of resolv.conf).
  -p, --port PORT     The gateways' port (default: 53).
  -a, --anchors FILE  The root's DS or DNSKEY records, in zone format.
  --config FILE       In place of /etc/csprop/lookup.conf.
  --time INSTANT      Validate as of a time like 2020-09-05T12:00:00Z.
  --json              Print one JSON object, on one line.
  -h, --help          Show this help.

Exit codes: 0 secure, 1 bogus, 2 a mistake, 3 provably unsigned, 4 no answer.
Example: csprop-lookup @192.168.1.1 example.com AAAA
)";

constexpr int kMistake = 2;
const int kExitCodes[] = {0, 3, 1, 4};  // In the order of DnsVerdict.

const option kOptions[] = {{"port", required_argument, nullptr, 'p'},
                           {"anchors", required_argument, nullptr, 'a'},
                           {"config", required_argument, nullptr, 'c'},
                           {"time", required_argument, nullptr, 't'},
                           {"json", no_argument, nullptr, 'j'},
                           {"help", no_argument, nullptr, 'h'},
                           {}};

class Command {
 public:
  // Returns the exit code, which is kMistake if there is a problem.
  int run(int count, char** words) {
    if (!readArguments(count, words)) {
      return kMistake;
    }
    if (wantsHelp_) {
      printf("%s", kUsage);
      return 0;
    }
    if (!readQuestion() || !configure()) {
      return kMistake;
    }
    const DnsResult result = resolver_.lookup(dns::Name(name_), type_);
    report(resolver_, {dns::Name(name_), type_, 0}, result, isJson_);
    return kExitCodes[static_cast<size_t>(result.verdict())];
  }

  Problem problem;

 private:
  bool readArguments(int count, char** words) {
    // The first character keeps the words in order, and the second keeps getopt quiet.
    for (int kind = 0; (kind = getopt_long(count, words, "-:p:a:h", kOptions, nullptr)) != -1;) {
      if (kind == ':' || kind == '?') {
        return problem.say(kind == ':' ? "%s needs a value" : "unknown option '%s'; see --help",
                           words[optind - 1]);
      }
      if (!readArgument(kind, optarg)) {
        return false;
      }
    }
    while (optind < count) {
      if (!readWord(words[optind++])) {
        return false;
      }
    }
    return true;
  }

  bool readArgument(int kind, const char* value) {
    switch (kind) {
      case 'p':
        return parseNumber(value, 1, 0xffff, port_) ||
               problem.say("the port must be from 1 to 65535, not '%s'", value);
      case 'a':
        anchorPath_ = anchorPath_ == nullptr ? value : nullptr;
        return anchorPath_ != nullptr || problem.say("give -a once, with all anchors in one file");
      case 'c':
        configPath_ = value;
        return true;
      case 't':
        return readTime(value);
      case 'j':
        isJson_ = true;
        return true;
      case 'h':
        wantsHelp_ = true;
        return true;
      default:
        return readWord(value);
    }
  }

  bool readTime(const char* text) {
    tm fields = {};
    const char* end = strptime(text, "%Y-%m-%dT%H:%M:%SZ", &fields);
    const int day = fields.tm_mday;
    const int64_t time = end == nullptr || *end != '\0' ? -1 : timegm(&fields);
    if (time < 0 || time > UINT32_MAX || fields.tm_mday != day) {
      return problem.say("'%s' is not a time like 2020-09-05T12:00:00Z", text);
    }
    resolver_.setTime(static_cast<uint32_t>(time));
    return true;
  }

  // As with dig, the class IN may stand beside the type.
  bool readWord(const char* word) {
    if (*word == '@') {
      return addGateway(word + 1);
    }
    if (nameText_ == nullptr) {
      nameText_ = word;
    } else if (strcasecmp(word, "IN") != 0) {
      typeText_ = typeText_ == nullptr ? word : nullptr;
      return typeText_ != nullptr ||
             problem.say("expected NAME [TYPE], and nothing more like '%s'", word);
    }
    return true;
  }

  // No gateway is trusted, so the system may find one by its name.
  bool addGateway(const char* text) {
    if (gatewayCount_ == Config::kMaxGateways) {
      return problem.say("there may be 8 gateways");
    }
    Address& address = gateways_[gatewayCount_++];
    addrinfo* found = nullptr;
    if (address.parse(text)) {
      return true;
    }
    if (strpbrk(text, ":[") != nullptr || getaddrinfo(text, "53", nullptr, &found) != 0) {
      return problem.say("'%s' is not a known host, or an address like 192.168.1.1:53", text);
    }
    memcpy(&address.v6, found->ai_addr, detail::smaller(found->ai_addrlen, sizeof address.v6));
    freeaddrinfo(found);
    return true;
  }

  bool readQuestion() {
    if (nameText_ == nullptr) {
      return problem.say("give a NAME; see --help");
    }
    if (!parseName(name_, nameText_)) {
      return problem.say(
          "'%.300s' is not a domain name; write it bare and in ASCII, like www.example.com",
          nameText_);
    }
    if (typeText_ != nullptr && !parseType(typeText_, type_)) {
      return problem.say("unknown record type '%s'; use one like A, AAAA, MX or TYPE65", typeText_);
    }
    return dns::canBeValidated(type_) ||
           problem.say("type %s is never signed; ask for the records themselves", typeText_);
  }

  bool configure() {
    Config& config = resolver_.config;
    if (!config.read(configPath_, anchorPath_, problem)) {
      return false;
    }
    if (gatewayCount_ > 0) {
      memcpy(config.gateways, gateways_, sizeof gateways_);
      config.gatewayCount = gatewayCount_;
    }
    for (size_t i = 0; port_ != 0 && i < config.gatewayCount; i++) {
      config.gateways[i].setPort(static_cast<uint16_t>(port_));
    }
    resolver_.begin();
    return true;
  }

  const char* nameText_ = nullptr;
  const char* typeText_ = nullptr;
  const char* anchorPath_ = nullptr;
  const char* configPath_ = nullptr;
  Address gateways_[Config::kMaxGateways] = {};
  size_t gatewayCount_ = 0;
  uint32_t port_ = 0;
  bool isJson_ = false;
  bool wantsHelp_ = false;
  uint8_t name_[dns::kMaxName] = {};
  uint16_t type_ = kTypeA;
  Resolver resolver_;
};

// Too large for a small stack.
Command command;

}  // namespace
}  // namespace os
}  // namespace csprop

int main(int count, char** words) {
  using csprop::os::command;
  static_cast<void>(signal(SIGPIPE, SIG_IGN));
  int code = command.run(count, words);
  if (fflush(stdout) != 0 || ferror(stdout) != 0) {
    command.problem.say("cannot write the result: %m");
    code = csprop::os::kMistake;
  }
  if (code == csprop::os::kMistake) {
    static_cast<void>(fprintf(stderr, "csprop-lookup: %s\n", command.problem.text));
  }
  return code;
}
