#include "clock.h"

#include <string.h>

namespace csprop {
namespace {

uint32_t number(const char* digits, size_t count) {
  uint32_t value = 0;
  for (size_t i = 0; i < count; i++) {
    value = 10 * value + (digits[i] == ' ' ? 0 : static_cast<uint32_t>(digits[i] - '0'));
  }
  return value;
}

}  // namespace

// The compiler's date is local, so one day is taken off.
uint32_t buildTime() {
  const char* const date = __DATE__;  // Like "Dec 25 2026".
  // A year that starts in March has its leap day last.
  const char* const months = "MarAprMayJunJulAugSepOctNovDecJanFeb";
  uint32_t month = 0;
  while (month < 11 && memcmp(months + 3 * month, date, 3) != 0) {
    month++;
  }
  const uint32_t year = number(date + 7, 4) - (month >= 10 ? 1 : 0);
  const uint32_t days =
      365 * year + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 + number(date + 4, 2);
  const uint32_t daysAt1970 = 719469;
  return (days - daysAt1970 - 1) * 86400;
}

}  // namespace csprop
