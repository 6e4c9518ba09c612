#pragma once

#include "curve/x25519.h"

namespace csprop {
namespace detail {

// BearSSL's own curves, with this library's X25519 in the place of its.
class BearSslCurves {
 public:
  static br_ec_impl methods(bool allowsP521) {
    br_ec_impl all = *br_ec_get_default();
    if (!allowsP521) {
      all.supported_curves &= ~(static_cast<uint32_t>(1) << BR_EC_secp521r1);
    }
    all.mul = multiply;
    all.mulgen = multiplyGenerator;
    return all;
  }

 private:
  // BearSSL sets two bits of a secret that it takes as big-endian. X25519 fixes those two anyway.
  class Secret : Uncopyable {
   public:
    Secret(const unsigned char* number, size_t size) {
      for (size_t i = 0; i < size && i < sizeof bytes_; i++) {
        bytes_[i] = number[size - 1 - i];
      }
    }
    ~Secret() { wipe(bytes_, sizeof bytes_); }

    Bytes bytes() const { return bytes_; }

   private:
    uint8_t bytes_[kX25519Size] = {};
  };

  static uint32_t multiply(unsigned char* point, size_t pointSize, const unsigned char* number,
                           size_t size, int curve) {
    if (curve != BR_EC_curve25519) {
      return br_ec_get_default()->mul(point, pointSize, number, size, curve);
    }
    return x25519({point, pointSize}, Secret(number, size).bytes(), {point, pointSize}).ok() ? 1
                                                                                             : 0;
  }

  static size_t multiplyGenerator(unsigned char* point, const unsigned char* number, size_t size,
                                  int curve) {
    if (curve != BR_EC_curve25519) {
      return br_ec_get_default()->mulgen(point, number, size, curve);
    }
    return x25519PublicKey({point, kX25519Size}, Secret(number, size).bytes()).ok() ? kX25519Size
                                                                                    : 0;
  }
};

}  // namespace detail
}  // namespace csprop
