// Small text files, and what is wrong with them.
#pragma once

#include <csprop/bytes.h>

namespace csprop {
namespace os {

constexpr char kBase64[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

// A user's mistake, in one line.
struct Problem {
  // Always returns false, for the caller to return.
  __attribute__((format(printf, 2, 3))) bool say(const char* format, ...);

  char text[512];
};

// A file of up to 64 KiB, line by line. It may have a UTF-8 byte-order mark, and lines may end in
// LF, CRLF or CR.
class TextFile : detail::Uncopyable {
 public:
  enum class Need : uint8_t {
    kRequired,
    kOptional,   // It may be absent, but a symbolic link to nothing shows that it was meant.
    kTransient,  // It may also be such a link, as resolv.conf is until the network is up.
  };

  TextFile(const char* path, Problem& problem) : path_(path), problem_(problem) {}
  ~TextFile();

  // A file that may be absent, and is, has no lines. Any other trouble is a problem.
  bool read(Need need);
  bool exists() const { return text_ != nullptr; }

  // Returns the next line, which the caller may change, or null.
  char* nextLine();

  // Reports a mistake in the current line, and returns false.
  bool refuse(const char* value, const char* cause);

 private:
  const char* path_;
  Problem& problem_;
  char* text_ = nullptr;
  char* rest_ = nullptr;
  unsigned line_ = 0;
};

// Takes the next word off the front, or gives null.
char* nextWord(char*& rest, const char* separators = " \t");

// Reads decimal digits and nothing else.
bool parseNumber(const char* text, uint32_t least, uint32_t most, uint32_t& out);

}  // namespace os
}  // namespace csprop
