#include <mbedtls/bignum.h>
#include <mbedtls/memory_buffer_alloc.h>

#include "peers.h"

int mbedtlsRaise(uint8_t* number, const uint8_t* modulus, const uint8_t* exponent, size_t size) {
  static unsigned char heap[5120];
  static mbedtls_mpi n, e, x, montgomery;
  if (n.p == NULL) {
    mbedtls_memory_buffer_alloc_init(heap, sizeof heap);
    mbedtls_mpi_init(&n);
    mbedtls_mpi_init(&e);
    mbedtls_mpi_init(&x);
    mbedtls_mpi_init(&montgomery);
  }
  return mbedtls_mpi_read_binary(&n, modulus, kPeerBytes) == 0 &&
         mbedtls_mpi_read_binary(&e, exponent, size) == 0 &&
         mbedtls_mpi_read_binary(&x, number, kPeerBytes) == 0 &&
         mbedtls_mpi_exp_mod(&x, &x, &e, &n, &montgomery) == 0 &&
         mbedtls_mpi_write_binary(&x, number, kPeerBytes) == 0;
}
