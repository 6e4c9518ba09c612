#include "anchors.h"

#include <csprop/dns/record.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

namespace csprop {
namespace os {
namespace {

namespace dns = detail::dns;

constexpr char kExample[] = "does not start a root anchor like '. IN DS 20326 8 2 E06D...'";

// Appends digits of hexadecimal, or of base64, that spaces may separate.
bool decode(const char* text, bool isHex, uint8_t* out, size_t& size) {
  const char* const digits = isHex ? "0123456789ABCDEFabcdef" : kBase64;
  const unsigned width = isHex ? 4 : 6;
  unsigned held = 0;
  unsigned bits = 0;
  for (; *text != '\0'; text++) {
    const char* digit = strchr(digits, *text);
    if (digit == nullptr) {
      if (strchr(isHex ? " \t" : " \t=", *text) == nullptr) {
        return false;
      }
      continue;
    }
    const auto place = static_cast<unsigned>(digit - digits);
    held = held << width | (isHex && place > 15 ? place - 6 : place);
    bits += width;
    if (bits >= 8) {
      bits -= 8;
      out[size++] = static_cast<uint8_t>(held >> bits);
    }
  }
  return !isHex || bits == 0;
}

// Both types have a number of two bytes, two of one byte, and then digits.
bool parseData(char* rest, bool isDs, uint8_t* out, size_t& size) {
  uint32_t numbers[3] = {};
  for (size_t i = 0; i < 3; i++) {
    if (!parseNumber(nextWord(rest), 0, i == 0 ? 0xffff : 0xff, numbers[i])) {
      return false;
    }
  }
  detail::store32(out, numbers[0] << 16 | numbers[1] << 8 | numbers[2]);
  size = 4;
  return decode(rest, isDs, out, size) && size > 4;
}

bool addDs(Anchors& anchors, TextFile& file, Bytes data) {
  const Hash* hash = dns::Ds{data}.hash();
  if (hash == nullptr) {
    return true;
  }
  if (data.size != dns::Ds::kFixedSize + hash->size) {
    return file.refuse("DS", "has a digest of the wrong length; copy all of it");
  }
  if (anchors.count == Anchors::kMaxCount) {
    return file.refuse("DS", "is one too many: there may be 16 anchors");
  }
  auto& record = anchors.records[anchors.count++];
  record.size = static_cast<uint8_t>(data.size);
  memcpy(record.data, data.data, data.size);
  return true;
}

bool addKey(Anchors& anchors, TextFile& file, dns::Dnskey key) {
  uint8_t ds[dns::Ds::kFixedSize + 32] = {0, 0, key.algorithm(), 2};
  detail::store16(ds, key.computeTag());
  Hasher(kSha256).update(dns::Name().wire()).update(key.data).finish(ds + dns::Ds::kFixedSize);
  return !key.maySign() || addDs(anchors, file, ds);
}

bool isWord(const char* word, const char* wanted) { return strcasecmp(word, wanted) == 0; }

bool addEntry(Anchors& anchors, TextFile& file, Anchors::Workspace& room) {
  char* rest = room.entry;
  const char* owner = nextWord(rest);
  if (owner == nullptr || isWord(owner, "$TTL") || isWord(owner, "$ORIGIN")) {
    return true;
  }
  const char* type = nextWord(rest);
  while (type != nullptr && (isWord(type, "IN") || (*type >= '0' && *type <= '9'))) {
    type = nextWord(rest);
  }
  if (!isWord(owner, ".") || type == nullptr) {
    return file.refuse(owner, kExample);
  }
  const bool isDs = isWord(type, "DS");
  if (!isDs && !isWord(type, "DNSKEY")) {
    return isWord(type, "RRSIG") || file.refuse(type, "is neither DS nor DNSKEY");
  }
  uint8_t* data = room.data;
  size_t size = 0;
  if (!parseData(rest, isDs, data, size)) {
    return file.refuse(type, isDs ? "needs three numbers and then a digest in hexadecimal"
                                  : "needs three numbers and then a key in base64");
  }
  return isDs ? addDs(anchors, file, {data, size}) : addKey(anchors, file, {{data, size}});
}

// Unbound's file also lists keys that are pending, revoked or removed.
bool isMarkedUntrusted(const char* line) {
  const char* state = strstr(line, ";;state=");
  return state != nullptr && state[8] != '2' && state[8] != '3';
}

}  // namespace

bool Anchors::read(const char* path, TextFile::Need need, Workspace& room, Problem& problem) {
  *this = {};
  TextFile file(path, problem);
  if (!file.read(need)) {
    return false;
  }
  // Within parentheses, an entry goes on over several lines.
  char* entry = room.entry;
  size_t size = 0;
  bool isOpen = false;
  for (char* line = file.nextLine(); line != nullptr; line = file.nextLine()) {
    const size_t length = strcspn(line, ";#");
    if (size + length + 2 > sizeof room.entry) {
      return file.refuse(line, "is too long for an anchor");
    }
    for (size_t i = 0; i < length; i++) {
      isOpen = line[i] == '(' || (isOpen && line[i] != ')');
      entry[size++] = line[i] == '(' || line[i] == ')' ? ' ' : line[i];
    }
    entry[size++] = ' ';
    entry[size] = '\0';
    if (!isOpen && !isMarkedUntrusted(line) && !addEntry(*this, file, room)) {
      return false;
    }
    size = isOpen ? size : 0;
  }
  if (isOpen) {
    return file.refuse("(", "is never closed");
  }
  return count > 0 || !file.exists() ||
         problem.say("%s has no DS or DNSKEY record for the root that can be trusted", path);
}

}  // namespace os
}  // namespace csprop
