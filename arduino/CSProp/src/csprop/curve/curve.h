#pragma once

#include "../bytes.h"

namespace csprop {

class Curve;

namespace detail {

constexpr size_t kMaxCurveWords = 12;

// A coordinate or a scalar. P-256 leaves the last four words unused.
struct Number {
  uint32_t words[kMaxCurveWords];
};

struct Point {
  Number x;
  Number y;
};

// The odd multiples of G, and of 2^h·G, that a curve has tables of. h is half of its bits.
constexpr unsigned kFixedWindow = 7;
constexpr size_t kFixedMultiples = 1U << (kFixedWindow - 2);

struct CurveKernels {
  void (*multiply)(uint32_t* out, const uint32_t* a, const uint32_t* b);
  void (*square)(uint32_t* out, const uint32_t* a);
  void (*add)(uint32_t* out, const uint32_t* a, const uint32_t* b);
  void (*subtract)(uint32_t* out, const uint32_t* a, const uint32_t* b);
};

// The curve y² = x³ − 3x + b, and arithmetic on its coordinates, which are below its prime. Time
// depends on the values, so none may be a secret. An output may be one of the inputs.
struct CurveParts {
  size_t size() const { return 4 * words; }

  CSPROP_INLINE void multiply(Number& out, const Number& a, const Number& b) const {
    kernels.multiply(out.words, a.words, b.words);
  }
  CSPROP_INLINE void square(Number& out, const Number& a) const {
    kernels.square(out.words, a.words);
  }
  CSPROP_INLINE void add(Number& out, const Number& a, const Number& b) const {
    kernels.add(out.words, a.words, b.words);
  }
  CSPROP_INLINE void subtract(Number& out, const Number& a, const Number& b) const {
    kernels.subtract(out.words, a.words, b.words);
  }
  void negate(Number& number) const;

  bool isZero(const Number& number) const;
  bool areEqual(const Number& a, const Number& b) const;
  bool isCoordinate(const Number& number) const;

  // Tells whether both numbers are below the prime, and make a point of the curve.
  bool has(const Point& point) const;

  // Gives (2·index + 1)·G, or that times 2^h.
  void fixedMultiple(Point& out, bool isShifted, size_t index) const;

  // Tells whether a point is 2^(h/2)·G, where the sum of a proof ends.
  bool isTarget(const Point& point) const;

  CurveKernels kernels;
  size_t words;
  uint8_t tlsNumber;
  const Number* prime;
  const Number* order;
  const Number* constantTerm;
  const uint32_t* points;  // Both tables and then the target, with no unused words. In flash.
};

extern const Number kOne;

inline const CurveParts& partsOf(const Curve& curve);

}  // namespace detail

// A curve for ECDSA: one of the constants below. Only those that a sketch names are linked.
class Curve : private detail::CurveParts {
 public:
  constexpr explicit Curve(const detail::CurveParts& parts) : CurveParts(parts) {}

  // The length of a coordinate, of r and of s, in bytes.
  using CurveParts::size;

 private:
  friend const detail::CurveParts& detail::partsOf(const Curve& curve);
};

extern const Curve kP256;
extern const Curve kP384;

inline const detail::CurveParts& detail::partsOf(const Curve& curve) { return curve; }

}  // namespace csprop
