// What the test driver can do, by name.
#pragma once

#include "fields.h"

struct Operation {
  const char* name;
  void (*run)(FieldReader&, FieldWriter&);
};

extern const Operation kCurveOperations[5];

template <typename Sink>
void feed(Sink& sink, csprop::Bytes whole, size_t piece) {
  while (whole.size > 0) {
    const size_t size = csprop::detail::smaller(whole.size, piece);
    sink.update(whole.first(size));
    whole = whole.from(size);
  }
}
