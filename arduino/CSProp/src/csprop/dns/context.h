#pragma once

#include "result.h"
#include "settings.h"

namespace csprop {
namespace detail {
namespace dns {

// What a reply may cost, and so a bound on the time that a hostile one can take.
enum class Work : uint8_t { kRecord, kProof, kFullCheck, kFailedCheck, kHashBlock, kStep, kKinds };

// In the order of Work. A hash block is 64 bytes, and a step is one pass over the records.
struct Budget {
  uint16_t of[static_cast<size_t>(Work::kKinds)];
};

// What all parts of one lookup share: its memory, its budget and its first failure. After a failure
// they may go on for a while, but the result is that failure whatever they find.
class Context {
 public:
  Context(const Settings& given, Buffer memory, uint32_t time)
      : settings(given),
        now(time),
        memory_(memory),
        front_(memory.data),
        back_(memory.data + memory.size) {}
  ~Context();  // NOLINT(performance-trivially-destructible): it has work under a sanitizer.

  // Always returns false, for the caller to return.
  bool fail(DnsFault fault);

  DnsFault fault() const { return fault_; }
  bool hasFailed() const { return fault_ != DnsFault::kNone; }

  // Lets the judging start again, with more records. The work that was done stays spent.
  void clearFault() { fault_ = DnsFault::kNone; }

  // What is left to spend. It starts as a board's.
  const Budget& budget() const { return left_; }
  void setBudget(const Budget& budget) { left_ = budget; }

  // Returns false once the budget is spent, or anything has failed.
  bool spend(Work work, size_t amount = 1);

  // The reply grows from the front of the memory, and all else from the back. Each gives null if
  // there is no room.
  uint8_t* takeFront(size_t size);
  uint8_t* takeBack(size_t size);

  // What lies between, aligned, for use until the next take.
  Buffer spare() const;

  const Settings& settings;
  const uint32_t now;
  uint8_t byProof = 0;
  uint8_t inFull = 0;

 private:
  size_t gap() const { return static_cast<size_t>(back_ - front_); }

  const Buffer memory_;
  uint8_t* front_;
  uint8_t* back_;
  DnsFault fault_ = DnsFault::kNone;
  Budget left_ = {{128, 32, 16, 4, 4096, 4096}};
};

}  // namespace dns
}  // namespace detail
}  // namespace csprop
