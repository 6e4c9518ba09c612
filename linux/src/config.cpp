#include "config.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

namespace csprop {
namespace os {
namespace {

namespace dns = detail::dns;
using Need = TextFile::Need;

constexpr char kConfigPath[] = "/etc/csprop/lookup.conf";
constexpr char kResolvPath[] = "/etc/resolv.conf";
constexpr char kDebianAnchors[] = "/usr/share/dns/root.ds";
constexpr uint32_t kDefaultTimeout = 4;

char* trim(char* text) {
  size_t size = strlen(text);
  while (size > 0 && (text[size - 1] == ' ' || text[size - 1] == '\t')) {
    text[--size] = '\0';
  }
  return text + strspn(text, " \t");
}

// Strips a value of its quotes, and of a comment that follows it. Gives null if a quote is
// unmatched.
char* bareValue(char* text) {
  text += strspn(text, " \t");
  if (*text == '"' || *text == '\'') {
    char* end = strchr(text + 1, *text);
    if (end == nullptr || strchr("#", end[1 + strspn(end + 1, " \t")]) == nullptr) {
      return nullptr;
    }
    *end = '\0';
    return text + 1;
  }
  for (char* c = text; *c != '\0'; c++) {
    if (*c == '#' && (c == text || c[-1] == ' ' || c[-1] == '\t')) {
      *c = '\0';
      break;
    }
  }
  return trim(text);
}

class ConfigReader {
 public:
  ConfigReader(Config& config, const char* path, Problem& problem)
      : config_(config), path_(path), file_(path, problem) {
    config.room.anchorPath[0] = '\0';
    config.room.resolvPath[0] = '\0';
  }

  bool read(Need need) {
    if (!file_.read(need)) {
      return false;
    }
    for (char* line = file_.nextLine(); line != nullptr; line = file_.nextLine()) {
      line = trim(line);
      if (*line != '\0' && *line != '#' && !readLine(line)) {
        return false;
      }
    }
    return true;
  }

 private:
  bool readLine(char* line) {
    char* equals = strchr(line, '=');
    char* value = equals == nullptr ? nullptr : bareValue(equals + 1);
    if (value == nullptr || *value == '\0') {
      return file_.refuse(line, "is not like 'name = value'");
    }
    *equals = '\0';
    const char* name = trim(line);
    if (strcasecmp(name, "gateway") == 0) {
      return forEach(value, &ConfigReader::addGateway);
    }
    if (strcasecmp(name, "negative-anchor") == 0) {
      return forEach(value, &ConfigReader::addNegativeAnchor);
    }
    if (strcasecmp(name, "anchors") == 0) {
      return isFirst(name, *config_.room.anchorPath == '\0') &&
             setPath(config_.room.anchorPath, value);
    }
    if (strcasecmp(name, "resolv-file") == 0) {
      return isFirst(name, *config_.room.resolvPath == '\0') &&
             setPath(config_.room.resolvPath, value);
    }
    if (strcasecmp(name, "timeout") == 0) {
      return isFirst(name, config_.timeoutSeconds == 0) &&
             (parseNumber(value, 1, 60, config_.timeoutSeconds) ||
              file_.refuse(value, "is not a whole number of seconds from 1 to 60"));
    }
    return file_.refuse(name, "is not gateway, resolv-file, anchors, negative-anchor or timeout");
  }

  bool isFirst(const char* name, bool isUnset) {
    return isUnset || file_.refuse(name, "is given twice");
  }

  bool forEach(char* list, bool (ConfigReader::*add)(const char*)) {
    for (char* word = nextWord(list, ", \t"); word != nullptr; word = nextWord(list, ", \t")) {
      if (!(this->*add)(word)) {
        return false;
      }
    }
    return true;
  }

  bool addGateway(const char* text) {
    if (config_.gatewayCount == Config::kMaxGateways) {
      return file_.refuse(text, "is one too many: there may be 8 gateways");
    }
    return config_.gateways[config_.gatewayCount++].parse(text) ||
           file_.refuse(text, "is not an address like 192.168.1.1, 192.168.1.1:53 or [fd00::1]:53");
  }

  bool addNegativeAnchor(const char* text) {
    uint8_t wire[dns::kMaxName];
    if (!parseName(wire, text) || dns::Name(wire) == dns::Name() || dns::Name(wire).isWildcard()) {
      return file_.refuse(text, "is not a zone below the root; write it bare, like lan");
    }
    return config_.negativeAnchors.add(dns::Name(wire)) ||
           file_.refuse(text, "is one too many: negative anchors may have 4 KiB in all");
  }

  // A path is relative to the file's directory.
  bool setPath(char (&out)[Config::kMaxPath], const char* text) {
    const char* slash = strrchr(path_, '/');
    const int kept = *text == '/' || slash == nullptr ? 0 : static_cast<int>(slash + 1 - path_);
    return snprintf(out, sizeof out, "%.*s%s", kept, path_, text) < Config::kMaxPath ||
           file_.refuse(text, "is too long for a path");
  }

  Config& config_;
  const char* path_;
  TextFile file_;
};

// As the C library does, this passes over what it cannot read, and the last search list wins.
bool readResolvConf(Config& config, const char* path, Need need, Problem& problem) {
  TextFile file(path, problem);
  const bool takesGateways = config.gatewayCount == 0;
  if (!file.read(need)) {
    return false;
  }
  for (char* line = file.nextLine(); line != nullptr; line = file.nextLine()) {
    line[strcspn(line, "#;")] = '\0';
    const char* keyword = nextWord(line);
    const char* value = nextWord(line);
    if (value == nullptr) {
      continue;
    }
    if (strcmp(keyword, "nameserver") == 0) {
      if (takesGateways && config.gatewayCount < Config::kMaxGateways &&
          config.gateways[config.gatewayCount].parse(value)) {
        config.gatewayCount++;
      }
    } else if (strcmp(keyword, "search") == 0 || strcmp(keyword, "domain") == 0) {
      config.search.size = 0;
      for (uint8_t wire[dns::kMaxName]; value != nullptr; value = nextWord(line)) {
        if (parseName(wire, value) && dns::Name(wire) != dns::Name()) {
          config.search.add(dns::Name(wire));
        }
      }
    }
  }
  if (config.gatewayCount == 0) {
    config.gateways[config.gatewayCount++].parse("127.0.0.1");
  }
  return true;
}

}  // namespace

bool Config::Names::add(dns::Name name) {
  const Bytes wire = name.wire();
  if (wire.size > sizeof data - size) {
    return false;
  }
  memcpy(data + size, wire.data, wire.size);
  size += wire.size;
  return true;
}

bool Config::read(const char* configPath, const char* anchorPath, Problem& problem) {
  gatewayCount = 0;
  timeoutSeconds = 0;
  negativeAnchors.size = 0;
  search.size = 0;
  ConfigReader reader(*this, configPath != nullptr ? configPath : kConfigPath, problem);
  if (!reader.read(configPath != nullptr ? Need::kRequired : Need::kOptional)) {
    return false;
  }
  timeoutSeconds = timeoutSeconds != 0 ? timeoutSeconds : kDefaultTimeout;
  if (anchorPath == nullptr && *room.anchorPath != '\0') {
    anchorPath = room.anchorPath;
  }
  const bool hasAnchors =
      anchorPath != nullptr ? anchors.read(anchorPath, Need::kRequired, room.anchors, problem)
                            : anchors.read(kDebianAnchors, Need::kOptional, room.anchors, problem);
  return hasAnchors && (*room.resolvPath != '\0'
                            ? readResolvConf(*this, room.resolvPath, Need::kRequired, problem)
                            : readResolvConf(*this, kResolvPath, Need::kTransient, problem));
}

bool parseName(uint8_t* out, const char* text) {
  return strpbrk(text, ",\"@:") == nullptr && dns::Name::parse(out, text);
}

}  // namespace os
}  // namespace csprop
