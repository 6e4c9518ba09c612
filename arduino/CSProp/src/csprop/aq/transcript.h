// Hashes and HKDF-SHA-256 on the labelled inputs of docs/aq.md.
#pragma once

#include "element.h"

namespace csprop {
namespace detail {
namespace aq {

// Stands for the name "CSProp AQ 1 PURPOSE", the suite and the fields. Those left out are empty.
struct Transcript {
  explicit Transcript(const char* name, Bytes a, Bytes b = {}, Bytes c = {}, Bytes d = {},
                      Bytes e = {})
      : purpose(name), fields{a, b, c, d, e} {}

  const char* purpose;
  Bytes fields[5];
};

// Each writes kSize bytes.
void hash(uint8_t* out, Bytes message);
void hash(uint8_t* out, const Transcript& input);

// HKDF's first step, with no salt. Its input is both parts.
void extract(uint8_t* out, Bytes secret, Bytes more = {});

// HKDF's second step, whose info is the transcript and then the suffix. It fills whole blocks.
void expand(Buffer out, const uint8_t* extracted, const Transcript& info, Bytes suffix = {});

// Both steps.
void derive(Buffer out, Bytes secret, const Transcript& info);

}  // namespace aq
}  // namespace detail
}  // namespace csprop
