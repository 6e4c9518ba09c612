#include "fetching_validator.h"

#include <string.h>

#include "options.h"
#include "query.h"

namespace csprop {
namespace detail {
namespace dns {
namespace {

// For all the replies of a lookup together.
const Budget kBudget = {{1024, 64, 128, 8, 65535, 65535}};

// The budget's steps are at this price, in bytes compared. It buys fewer passes over more records.
constexpr uint32_t kLeastStepPrice = 1024;

// About the most that one pass compares. Names go byte by byte, and other data much faster.
uint32_t priceOfStep(Records records) {
  size_t price = kLeastStepPrice;
  for (const Record& record : records) {
    price += 8 + record.owner.wire().size + record.data.size / (record.type == kNsec ? 1 : 16);
    price += record.type == kRrsig ? Rrsig{record.data}.signer().wire().size : 0;
  }
  return static_cast<uint32_t>(price);
}

// A walk makes a pass for each of these that it does not count, since a board walks only once.
size_t countKeysAndDs(Records records) {
  size_t count = 0;
  for (const Record& record : records) {
    count += record.type == kDnskey || record.type == kDs ? 1 : 0;
  }
  return count;
}

void copyName(uint8_t* out, Name name) { memcpy(out, name.wire().data, name.wire().size); }

}  // namespace

void FetchingValidator::setAnchors(const Bytes* anchors, size_t count) {
  const Settings builtIn;
  settings_.setAnchors(count == 0 ? builtIn.anchors : anchors,
                       count == 0 ? builtIn.anchorCount : count);
  cache_.clear();
}

DnsResult FetchingValidator::lookup(Link& gateway, Name name, uint16_t type, uint32_t now) {
  copyName(asked_, name);
  budget_ = kBudget;
  stepPrice_ = kLeastStepPrice;
  queries_ = 0;
  followed_ = {0, 0, true};
  DnsResult result;
  if (!canBeValidated(type)) {
    result.fault_ = DnsFault::kBadQuestion;
    return result;
  }
  if (Lookup::runOnBoard(finalName(), type, settings_, result)) {
    return result;
  }
  if (now < floor_) {
    result.fault_ = DnsFault::kBadClock;
    return result;
  }
  // A reply may stop at an alias, whose target is then the next question.
  size_t steps = 0;
  do {
    steps = followed_.steps;
    ask(gateway, {finalName(), type, 0}, now, result);
  } while (result.fault_ == DnsFault::kIncomplete && type != kCname && followed_.steps > steps);

  if (result.fault_ != DnsFault::kNone) {
    followed_ = {};
    result.isNameError_ = false;
    result.ttl_ = 0;
  }
  // A CNAME that a DNAME implies is among the aliases already.
  if (result.fault_ != DnsFault::kNone || (type == kCname && followed_.steps > 0)) {
    result.records_ = nullptr;
    result.ownAnswer_ = {};
  }
  result.isSecure_ = result.isSecure_ && followed_.isSecure;
  result.roundTrips_ = queries_;
  return result;
}

void FetchingValidator::ask(Link& gateway, Question question, uint32_t now, DnsResult& result) {
  Context context(settings_, memory_, now);
  context.setBudget(budget_);
  Input input(context, gateway);
  Reply reply(context, input);
  settings_.proofs = wanted_;
  const Name trustPoint = cache_.trustPointFor(homeOf(question.name, question.type), now);
  const bool isRead = send(context, gateway, question, trustPoint) && reply.read(question);
  if (isRead) {
    priceSteps(context, reply.records());
  }
  if (isRead && readOptions(context, input, reply, false)) {
    judge(context, gateway, question, reply, result);
  } else {
    context.fail(DnsFault::kMalformed);
    gateway.abort();
  }
  budget_ = context.budget();
  result.fault_ = context.fault();
  result.byProof_ = static_cast<uint8_t>(result.byProof_ + context.byProof);
  result.inFull_ = static_cast<uint8_t>(result.inFull_ + context.inFull);
}

// A reply that seems bogus may only lack a link. With that it is judged again from the start,
// though no signature that has held is checked twice.
void FetchingValidator::judge(Context& context, Link& gateway, const Question& question,
                              Reply& reply, DnsResult& result) {
  const Progress start = followed_;
  const Name home = homeOf(question.name, question.type);
  const Name remembered = cache_.trustPointFor(home, context.now);
  Evidence evidence(reply, cache_, context.now);
  for (size_t searched = 0;; searched = target_.labels()) {
    // The search for the last missing link made a pass for each label.
    if (!context.spend(Work::kStep, countKeysAndDs(reply.records()) + searched)) {
      return;
    }
    followed_ = start;
    target_ = Name();
    Walker walker(context, reply.records(), cache_);
    Lookup(context, reply, walker).run(question, result);
    if (followed_.steps > Lookup::kMaxAliases) {
      context.clearFault();
      context.fail(DnsFault::kTooMuchWork);
    }
    if (!context.hasFailed()) {
      if (!isUnchecked(home, settings_) && !walker.has(remembered)) {
        cache_.forget(remembered);
      }
      walker.save();
      return;
    }
    Question missing = {};
    if (!isBogus(context.fault()) || !evidence.findMissing(walker, target_, missing)) {
      return;
    }
    context.clearFault();
    if (!fetch(context, gateway, missing, evidence)) {
      context.fail(DnsFault::kMalformed);
      gateway.abort();
      return;
    }
    priceSteps(context, reply.records());
  }
}

// Changes the steps that are left into as many passes over these records as they are worth.
void FetchingValidator::priceSteps(Context& context, Records records) {
  const uint32_t price = priceOfStep(records);
  Budget left = context.budget();
  uint16_t& steps = left.of[static_cast<size_t>(Work::kStep)];
  steps = static_cast<uint16_t>(steps * stepPrice_ / price);
  stepPrice_ = price;
  context.setBudget(left);
}

bool FetchingValidator::send(Context& context, Link& gateway, Question& question, Name trustPoint) {
  if (queries_ == Evidence::kMaxQuestions) {
    return context.fail(DnsFault::kTooMuchWork);
  }
  queries_++;
  question.id = ++nextId_;
  return sendQuery(context, gateway, question, trustPoint);
}

// It takes no proofs, since one would name a key of this reply, which may not be kept.
bool FetchingValidator::fetch(Context& context, Link& gateway, Question question,
                              Evidence& evidence) {
  settings_.proofs = Proofs::kUnwanted;
  Input input(context, gateway);
  Reply reply(context, input);
  if (!send(context, gateway, question, homeOf(question.name, question.type)) ||
      !reply.read(question) || !input.skipTo(0)) {
    return false;
  }
  if (reply.isReferral()) {
    return context.fail(DnsFault::kIncomplete);
  }
  evidence.add(question, reply.records());
  return true;
}

bool FetchingValidator::isUnderNegativeAnchor(Name name) const {
  for (Bytes rest = negativeAnchors_; rest.size > 0;
       rest = rest.from(Name(rest.data).wire().size)) {
    if (name.isUnder(Name(rest.data))) {
      return true;
    }
  }
  return false;
}

void FetchingValidator::follows(const Record& alias, Name target, uint32_t ttl, bool isSecure) {
  followed_.isSecure = followed_.isSecure && isSecure;
  if (++followed_.steps > Lookup::kMaxAliases) {
    return;
  }
  const Name from = finalName();
  if (alias.type == kDname) {
    keep(kDname, ttl, alias.owner, Name(alias.data.data));
  }
  keep(kCname, ttl, from, target);
}

void FetchingValidator::keep(uint16_t type, uint32_t ttl, Name owner, Name target) {
  Alias& kept = aliases_[followed_.records++];
  kept.type = type;
  kept.ttl = ttl;
  copyName(kept.owner, owner);
  copyName(kept.target, target);
}

}  // namespace dns
}  // namespace detail
}  // namespace csprop
