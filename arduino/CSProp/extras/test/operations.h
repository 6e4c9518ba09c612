// What the test driver can do, by name.
#pragma once

#include "fields.h"

struct Operation {
  const char* name;
  void (*run)(FieldReader&, FieldWriter&);
};

extern const Operation kCurveOperations[5];
extern const Operation kClientOperations[4];

template <size_t Count>
void runAny(const Operation (&operations)[Count], csprop::Bytes name, FieldReader& in,
            FieldWriter& out) {
  for (const Operation& operation : operations) {
    if (name == operation.name) {
      operation.run(in, out);
    }
  }
}

template <typename Sink>
void feed(Sink& sink, csprop::Bytes whole, size_t piece) {
  while (whole.size > 0) {
    const size_t size = csprop::detail::smaller(whole.size, piece);
    sink.update(whole.first(size));
    whole = whole.from(size);
  }
}
