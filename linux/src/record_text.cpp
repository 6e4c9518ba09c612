#include "record_text.h"

#include <csprop/dns/record.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "text.h"

namespace csprop {
namespace os {
namespace {

namespace dns = detail::dns;

// A letter for each field: a number of 1, 2 or 4 bytes; an IPv4 address (a) or an IPv6 one (A); a
// name; a string, or a bare word. These take the rest: strings (S), quoted text (q), hexadecimal,
// base64, and a bitmap of types.
struct Type {
  uint16_t number;
  const char* name;
  const char* fields;
};

const Type kTypes[] = {
    {1, "A", "a"},           {2, "NS", "n"},          {5, "CNAME", "n"},
    {6, "SOA", "nn44444"},   {12, "PTR", "n"},        {13, "HINFO", "ss"},
    {15, "MX", "2n"},        {16, "TXT", "S"},        {17, "RP", "nn"},
    {18, "AFSDB", "2n"},     {28, "AAAA", "A"},       {29, "LOC", nullptr},
    {33, "SRV", "222n"},     {35, "NAPTR", "22sssn"}, {37, "CERT", "221b"},
    {39, "DNAME", "n"},      {41, "OPT", nullptr},    {43, "DS", "211x"},
    {44, "SSHFP", "11x"},    {46, "RRSIG", nullptr},  {47, "NSEC", "nt"},
    {48, "DNSKEY", "211b"},  {50, "NSEC3", nullptr},  {51, "NSEC3PARAM", nullptr},
    {52, "TLSA", "111x"},    {53, "SMIMEA", "111x"},  {59, "CDS", "211x"},
    {60, "CDNSKEY", "211b"}, {61, "OPENPGPKEY", "b"}, {63, "ZONEMD", "411x"},
    {64, "SVCB", nullptr},   {65, "HTTPS", nullptr},  {99, "SPF", "S"},
    {255, "ANY", nullptr},   {256, "URI", "22q"},     {257, "CAA", "1wq"}};

const Type* typeOf(uint16_t number) {
  for (const Type& type : kTypes) {
    if (type.number == number) {
      return &type;
    }
  }
  return nullptr;
}

// Returns the size of the field that starts the bytes, or 0 if none does.
size_t measure(char kind, Bytes rest) {
  size_t size = rest.size;
  if (kind >= '1' && kind <= '4') {
    size = static_cast<size_t>(kind - '0');
  } else if (kind == 'a' || kind == 'A') {
    size = kind == 'a' ? 4 : 16;
  } else if (kind == 'n') {
    size = dns::Name::measure(rest);
  } else if (strchr("sSw", kind) != nullptr && rest.size > 0) {
    size = 1U + rest.data[0];
  } else if (kind == 't' && !dns::Types{rest}.isWellFormed()) {
    size = 0;
  }
  return size <= rest.size ? size : 0;
}

// Visits each field, and tells whether they make up the data.
template <typename Visit>
bool forEachField(const char* fields, Bytes rest, Visit visit) {
  while (*fields != '\0') {
    const size_t size = measure(*fields, rest);
    if (size == 0) {
      return false;
    }
    visit(*fields, rest.first(size));
    rest = rest.from(size);
    fields += *fields == 'S' && rest.size > 0 ? 0 : 1;
  }
  return rest.size == 0;
}

}  // namespace

void Output::text(const char* text) const {
  for (; *text != '\0'; text++) {
    character(*text);
  }
}

void Output::name(dns::Name name) const {
  for (size_t labels = name.labels(); labels > 0; labels--) {
    escaped(name.suffix(labels).firstLabel(), '!', "\"().;\\@$");
    text(labels > 1 ? "." : "");
  }
  text(".");
}

void Output::type(uint16_t type) const {
  if (typeOf(type) != nullptr) {
    text(typeOf(type)->name);
  } else {
    printf("TYPE%u", type);
  }
}

void Output::data(uint16_t type, Bytes data) const {
  const char* fields = typeOf(type) == nullptr ? nullptr : typeOf(type)->fields;
  if (fields == nullptr || !forEachField(fields, data, [](char, Bytes) {})) {
    text("\\# ");
    printf("%zu%s", data.size, data.size > 0 ? " " : "");
    hex(data);
    return;
  }
  forEachField(fields, data, [&](char kind, Bytes bytes) {
    text(bytes.data == data.data || kind == 't' ? "" : " ");
    field(kind, bytes);
  });
}

void Output::character(char c) const {
  if (isInJson_ && (c == '"' || c == '\\')) {
    putchar('\\');
  }
  putchar(c);
}

void Output::escaped(Bytes bytes, uint8_t least, const char* special) const {
  for (size_t i = 0; i < bytes.size; i++) {
    const uint8_t c = bytes.data[i];
    if (c < least || c > '~') {
      text("\\");
      printf("%03u", c);
    } else {
      text(strchr(special, c) != nullptr ? "\\" : "");
      character(static_cast<char>(c));
    }
  }
}

void Output::field(char kind, Bytes bytes) const {
  uint32_t number = 0;
  switch (kind) {
    case 'a':
      printf("%u.%u.%u.%u", bytes.data[0], bytes.data[1], bytes.data[2], bytes.data[3]);
      return;
    case 'A':
      for (size_t i = 0; i < bytes.size; i += 2) {
        printf(i == 0 ? "%x" : ":%x", detail::load16(bytes.data + i));
      }
      return;
    case 'n':
      return name(dns::Name(bytes.data));
    case 's':
    case 'S':
      return quoted(bytes.from(1));
    case 'w':
      return escaped(bytes.from(1), '!', "\"\\");
    case 'q':
      return quoted(bytes);
    case 'x':
      return hex(bytes);
    case 'b':
      return base64(bytes);
    case 't':
      return types(bytes);
    default:
      for (size_t i = 0; i < bytes.size; i++) {
        number = number << 8 | bytes.data[i];
      }
      printf("%u", number);
  }
}

void Output::quoted(Bytes bytes) const {
  text("\"");
  escaped(bytes, ' ', "\"\\");
  text("\"");
}

void Output::hex(Bytes bytes) {
  for (size_t i = 0; i < bytes.size; i++) {
    printf("%02X", bytes.data[i]);
  }
}

void Output::base64(Bytes bytes) {
  for (size_t start = 0; start < bytes.size; start += 3) {
    uint8_t group[4] = {};
    const size_t size = detail::smaller(3, bytes.size - start);
    memcpy(group + 1, bytes.data + start, size);
    for (size_t i = 0; i < 4; i++) {
      putchar(i <= size ? kBase64[detail::load32(group) >> (18 - 6 * i) & 0x3f] : '=');
    }
  }
}

void Output::types(Bytes bitmap) const {
  for (uint32_t number = 0; number <= 0xffff; number++) {
    if (dns::Types{bitmap}.has(static_cast<uint16_t>(number))) {
      text(" ");
      type(static_cast<uint16_t>(number));
    }
  }
}

bool parseType(const char* text, uint16_t& out) {
  for (const Type& type : kTypes) {
    if (strcasecmp(text, type.name) == 0) {
      out = type.number;
      return true;
    }
  }
  uint32_t number = 0;
  const bool isNumbered =
      strncasecmp(text, "TYPE", 4) == 0 && parseNumber(text + 4, 0, 0xffff, number);
  out = static_cast<uint16_t>(number);
  return isNumbered;
}

}  // namespace os
}  // namespace csprop
