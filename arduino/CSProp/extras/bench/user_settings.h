/* wolfSSL's fastest public RSA-2048, ECDSA and X25519 for a Cortex-M0+. It looks for this file by
 * name. */
#pragma once

#define WOLFCRYPT_ONLY
#define SINGLE_THREADED
#define NO_FILESYSTEM
#define NO_DH
#define NO_DSA
#define WC_NO_HARDEN
#define WOLFSSL_RSA_PUBLIC_ONLY
#define WOLFSSL_HAVE_SP_RSA
#define HAVE_ECC
#define HAVE_ECC384
#define HAVE_CURVE25519
#define WOLFSSL_HAVE_SP_ECC
#define WOLFSSL_SP_384
#define WOLFSSL_SP_MATH
#define WOLFSSL_SP_ASM
#define WOLFSSL_SP_ARM_THUMB_ASM
#define WOLFSSL_SP_NO_MALLOC
#define WOLFSSL_SP_NO_3072
#define SP_WORD_SIZE 32
#define SP_INT_BITS 2048
