#pragma once

#include "lookup.h"

namespace csprop {
namespace detail {
namespace dns {

// The records of a reply, and the links of its chain that had to be asked for one by one.
//
// A fetched link joins the reply's authority section, as if it had come with a CHAIN. A gateway is
// free to send anything there, so the choice of what to fetch cannot make a verdict false.
class Evidence {
 public:
  static constexpr size_t kMaxQuestions = 64;

  Evidence(Reply& reply, const KeyCache& cache, uint32_t now)
      : reply_(reply), cache_(cache), now_(now) {}

  // Finds a DS or DNSKEY set that would take the walk further towards the target, and that has not
  // been asked for. It counts as asked for from now on.
  bool findMissing(const Walker& walker, Name target, Question& out);

  // Takes what bears on the chain from the reply to such a question.
  void add(const Question& question, Records fetched);

 private:
  bool lacks(Name name, uint16_t type, Question& out);
  bool hasSetOf(const Record& member) const;

  Reply& reply_;
  const KeyCache& cache_;
  const uint32_t now_;
  Question asked_[kMaxQuestions] = {};
  size_t askedCount_ = 0;
};

}  // namespace dns
}  // namespace detail
}  // namespace csprop
