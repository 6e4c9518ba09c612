#pragma once

#include "hosts.h"

namespace csprop {
namespace os {

struct PoolEntry;

// Lends the calling thread one of the process's resolvers, with the files read afresh. Meanwhile
// the thread cannot be cancelled. No lock is held during a lookup.
class Loan : detail::Uncopyable {
 public:
  Loan();
  ~Loan();

  // Null if memory has run out, or the files have a mistake.
  Resolver* resolver() const { return resolver_; }

  // Starts empty, and is there only with a resolver. The caller's stack may have no room for one.
  Host& host() const;

 private:
  PoolEntry* entry_ = nullptr;
  Resolver* resolver_ = nullptr;
  int cancelState_ = 0;
};

}  // namespace os
}  // namespace csprop
