// Records as zone files have them. All that is written is printable ASCII.
#pragma once

#include <csprop/dns/name.h>

namespace csprop {
namespace os {

// Standard output, where text may stand within a JSON string.
class Output {
 public:
  explicit Output(bool isInJson) : isInJson_(isInJson) {}

  void text(const char* text) const;
  void name(detail::dns::Name name) const;
  void type(uint16_t type) const;

  // Data of a type that it does not know, or that does not fit its type, is written as in RFC 3597.
  void data(uint16_t type, Bytes data) const;

 private:
  void character(char c) const;
  void escaped(Bytes bytes, uint8_t least, const char* special) const;
  void field(char kind, Bytes bytes) const;
  void quoted(Bytes bytes) const;
  static void hex(Bytes bytes);
  static void base64(Bytes bytes);
  void types(Bytes bitmap) const;

  const bool isInJson_;
};

// Reads a type like AAAA or TYPE65, in any letter case.
bool parseType(const char* text, uint16_t& out);

}  // namespace os
}  // namespace csprop
