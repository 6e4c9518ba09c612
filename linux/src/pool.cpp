#include "pool.h"

#include <csprop/borrow.h>
#include <pthread.h>
#include <stdlib.h>

namespace csprop {
namespace os {

struct PoolEntry {
  PoolEntry* next = nullptr;
  bool isLent = false;
  bool hasForked = false;  // Since it was last lent.
  pthread_t borrower = {};
  Host host;
  Resolver resolver;
};

namespace {

constexpr size_t kMaxIdle = 4;

pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
PoolEntry* entries = nullptr;

void lock() { pthread_mutex_lock(&mutex); }
void unlock() { pthread_mutex_unlock(&mutex); }

// Wipes and frees those that pass a test. The lock is held.
template <typename Test>
void discard(Test test) {
  for (PoolEntry** place = &entries; *place != nullptr;) {
    PoolEntry* entry = *place;
    if (test(*entry)) {
      *place = entry->next;
      entry->~PoolEntry();
      free(entry);
    } else {
      place = &entry->next;
    }
  }
}

// After a fork, either process may go on to run as someone else, who could read the primes in its
// memory. So neither uses them for another lookup.
void retirePrimes() {
  for (PoolEntry* entry = entries; entry != nullptr; entry = entry->next) {
    entry->hasForked = true;
  }
  unlock();
}

// Only a signal handler that forks leaves a lookup to finish in the child.
void startChild() {
  discard([](PoolEntry& entry) {
    const bool isOwn = entry.isLent && pthread_equal(entry.borrower, pthread_self()) != 0;
    if (!isOwn) {
      // Another thread may just have closed its socket, whose number may be someone else's by now.
      entry.resolver.disown();
    }
    return !isOwn;
  });
  retirePrimes();
}

// Set as the module is loaded.
const bool kIsReadyForFork = pthread_atfork(lock, retirePrimes, startChild) == 0;

PoolEntry* take() {
  lock();
  PoolEntry* entry = entries;
  while (entry != nullptr && entry->isLent) {
    entry = entry->next;
  }
  void* room = entry == nullptr ? malloc(sizeof *entry) : nullptr;
  if (room != nullptr) {
    entry = new (detail::Room{static_cast<uint8_t*>(room)}) PoolEntry;
    entry->next = entries;
    entries = entry;
  }
  if (entry != nullptr) {
    if (entry->hasForked) {
      entry->resolver.retirePrime();
    }
    entry->hasForked = false;
    entry->isLent = true;
    entry->borrower = pthread_self();
  }
  unlock();
  return entry;
}

}  // namespace

Loan::Loan() {
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancelState_);
  entry_ = kIsReadyForFork ? take() : nullptr;
  Problem unreported;
  if (entry_ != nullptr && entry_->resolver.config.read(nullptr, nullptr, unreported)) {
    resolver_ = &entry_->resolver;
    resolver_->begin();
    new (detail::Room{reinterpret_cast<uint8_t*>(&entry_->host)}) Host;
  }
}

Host& Loan::host() const { return entry_->host; }

Loan::~Loan() {
  if (entry_ != nullptr) {
    entry_->resolver.end();
    lock();
    entry_->isLent = false;
    size_t idle = 0;
    discard([&idle](const PoolEntry& entry) { return !entry.isLent && ++idle > kMaxIdle; });
    unlock();
  }
  pthread_setcancelstate(cancelState_, nullptr);
}

}  // namespace os
}  // namespace csprop
