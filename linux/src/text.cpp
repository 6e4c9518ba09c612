#include "text.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

namespace csprop {
namespace os {
namespace {

constexpr size_t kMaxSize = 64 * 1024;

// Returns the size, or −1 with errno set.
ssize_t readUpTo(int file, char* out, size_t most) {
  size_t size = 0;
  while (size < most) {
    const ssize_t got = ::read(file, out + size, most - size);
    if (got == 0) {
      break;
    }
    if (got < 0 && errno != EINTR) {
      return -1;
    }
    size += got < 0 ? 0 : static_cast<size_t>(got);
  }
  return static_cast<ssize_t>(size);
}

// Tells whether a path that cannot be opened is truly absent, and not behind a link to nothing.
bool isAbsent(const char* path, Problem& problem) {
  char* part = strdup(path);
  if (part == nullptr) {
    return problem.say("%s: %m", path);
  }
  struct stat status = {};
  while (lstat(part, &status) != 0 && strrchr(part, '/') != nullptr) {
    *strrchr(part, '/') = '\0';
  }
  const bool isBroken = lstat(part, &status) == 0 && stat(part, &status) != 0;
  const bool holds = !isBroken || problem.say("%s is a symbolic link to nothing", part);
  free(part);
  return holds;
}

}  // namespace

// NOLINTNEXTLINE(cert-dcl50-cpp): the compiler checks the format.
bool Problem::say(const char* format, ...) {
  va_list values;
  va_start(values, format);
  // NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): it has just been started.
  static_cast<void>(vsnprintf(text, sizeof text, format, values));
  va_end(values);
  for (char* c = text; *c != '\0'; c++) {
    *c = *c >= ' ' && *c <= '~' ? *c : '?';
  }
  return false;
}

TextFile::~TextFile() { free(text_); }

bool TextFile::read(Need need) {
  const int file = open(path_, O_RDONLY | O_CLOEXEC | O_NOCTTY);
  if (file < 0 && (errno != ENOENT || need == Need::kRequired)) {
    return problem_.say("%s: %m", path_);
  }
  if (file < 0) {
    return need == Need::kTransient || isAbsent(path_, problem_);
  }
  text_ = static_cast<char*>(malloc(kMaxSize + 1));
  const ssize_t size = text_ == nullptr ? -1 : readUpTo(file, text_, kMaxSize + 1);
  const bool isRead = size >= 0 || problem_.say("%s: %m", path_);
  close(file);
  if (!isRead) {
    return false;
  }
  if (static_cast<size_t>(size) > kMaxSize) {
    return problem_.say("%s is larger than 64 KiB", path_);
  }
  text_[size] = '\0';
  if (strlen(text_) != static_cast<size_t>(size)) {
    return problem_.say("%s is not UTF-8 text; save it as that", path_);
  }
  // Text that is pasted from a web page has no-break spaces.
  for (char* at = strstr(text_, "\xc2\xa0"); at != nullptr; at = strstr(at, "\xc2\xa0")) {
    memset(at, ' ', 2);
  }
  rest_ = text_ + (strncmp(text_, "\xef\xbb\xbf", 3) == 0 ? 3 : 0);
  return true;
}

char* TextFile::nextLine() {
  if (rest_ == nullptr || *rest_ == '\0') {
    return nullptr;
  }
  char* line = rest_;
  char* end = line + strcspn(line, "\r\n");
  rest_ = end + (*end == '\0' ? 0 : 1) + (strncmp(end, "\r\n", 2) == 0 ? 1 : 0);
  *end = '\0';
  line_++;
  return line;
}

bool TextFile::refuse(const char* value, const char* cause) {
  return problem_.say("%s, line %u: '%.80s' %s", path_, line_, value, cause);
}

char* nextWord(char*& rest, const char* separators) {
  char* word = rest + strspn(rest, separators);
  rest = word + strcspn(word, separators);
  if (*rest != '\0') {
    *rest++ = '\0';
  }
  return *word == '\0' ? nullptr : word;
}

bool parseNumber(const char* text, uint32_t least, uint32_t most, uint32_t& out) {
  if (text == nullptr || *text == '\0' || text[strspn(text, "0123456789")] != '\0') {
    return false;
  }
  const unsigned long long number = strtoull(text, nullptr, 10);
  out = static_cast<uint32_t>(number);
  return number >= least && number <= most;
}

}  // namespace os
}  // namespace csprop
