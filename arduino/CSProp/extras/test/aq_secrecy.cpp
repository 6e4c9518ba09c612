// Makes Valgrind take secrets for uninitialised, so that it reports every branch and every address
// that depends on one.
#include <csprop/aq/secret_kernels.h>
#include <valgrind/memcheck.h>

#include "aq_driver.h"

void conceal(const void* bytes, size_t size) { VALGRIND_MAKE_MEM_UNDEFINED(bytes, size); }

void disclose(const void* bytes, size_t size) { VALGRIND_MAKE_MEM_DEFINED(bytes, size); }

uint8_t csprop_reveal(uint8_t verdict) {
  disclose(&verdict, 1);
  return verdict;
}
