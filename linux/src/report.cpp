#include "report.h"

#include <stdio.h>
#include <string.h>

#include "record_text.h"

namespace csprop {
namespace os {
namespace {

namespace dns = detail::dns;

// In the order of DnsVerdict.
const char* const kStatuses[] = {"secure", "insecure", "bogus", "error"};

const char* rcodeOf(const DnsResult& result) {
  if (result.fault() != DnsFault::kNone) {
    return "SERVFAIL";
  }
  return result.isNameError() ? "NXDOMAIN" : "NOERROR";
}

// Null if it is secure.
const char* reasonOf(const DnsResult& result) {
  if (result.fault() != DnsFault::kNone) {
    return strchr(result.message(), ' ') + 1;
  }
  return result.verdict() == DnsVerdict::kSecure
             ? nullptr
             : "a zone on the way is unsigned, weakly signed or not checked";
}

void writeRecord(bool isJson, dns::Name owner, uint16_t type, uint32_t ttl, Bytes data) {
  const Output out(isJson);
  if (isJson) {
    printf(R"({"name":")");
    out.name(owner);
    printf(R"(","type":")");
    out.type(type);
    printf(R"(","ttl":%u,"data":")", ttl);
    out.data(type, data);
    printf(R"("})");
  } else {
    out.name(owner);
    printf("\t%u\tIN\t", ttl);
    out.type(type);
    printf("\t");
    out.data(type, data);
    printf("\n");
  }
}

void writeAnswers(bool isJson, const Resolver::Validator& validator, uint16_t type,
                  const DnsResult& result) {
  const size_t aliases = validator.aliasCount();
  for (size_t i = 0; i < aliases + result.answerCount(); i++) {
    printf("%s", isJson && i > 0 ? "," : "");
    if (i < aliases) {
      const auto& alias = validator.alias(i);
      writeRecord(isJson, dns::Name(alias.owner), alias.type, alias.ttl,
                  dns::Name(alias.target).wire());
    } else {
      writeRecord(isJson, validator.finalName(), type, result.ttl(), result.answer(i - aliases));
    }
  }
}

}  // namespace

void report(const Resolver& resolver, const dns::Question& question, const DnsResult& result,
            bool isJson) {
  const Output out(isJson);
  const char* status = kStatuses[static_cast<size_t>(result.verdict())];
  const char* reason = reasonOf(result);
  printf("%s", isJson ? R"({"name":")" : "; ");
  out.name(question.name);
  printf("%s", isJson ? R"(","type":")" : " ");
  out.type(question.type);
  if (!isJson) {
    printf(": %s (%s)%s%s\n", status, rcodeOf(result), reason == nullptr ? "" : ": ",
           reason == nullptr ? "" : reason);
    writeAnswers(isJson, resolver.validator(), question.type, result);
    return;
  }
  printf(R"(","status":"%s","rcode":"%s","answers":[)", status, rcodeOf(result));
  writeAnswers(isJson, resolver.validator(), question.type, result);
  if (reason == nullptr) {
    printf(R"(],"reason":null)");
  } else {
    printf(R"(],"reason":"%s")", reason);
  }
  printf(R"(,"checks":{"witness":%u,"paper":0,"full":%u},"roundTrips":%u})", result.byProof(),
         result.inFull(), resolver.roundTrips());
  printf("\n");
}

}  // namespace os
}  // namespace csprop
