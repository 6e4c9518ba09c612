#pragma once

#include "input.h"
#include "record.h"

namespace csprop {
namespace detail {
namespace dns {

struct Question {
  Name name;
  uint16_t type;
  uint16_t id;
};

// The answer and authority sections of a reply, kept in the lookup's memory.
class Reply {
 public:
  Reply(Context& context, Input& input) : context_(context), input_(input) {}

  // Reads up to the data of the OPT record, which is then the next optionsSize() bytes.
  bool read(const Question& question);

  Records records() const { return records_; }
  bool isNameError() const { return isNameError_; }

  // Puts more records after its own.
  void append(Records more);

  // Tells whether it only points to other servers.
  bool isReferral() const;

  size_t optionsSize() const { return optionsSize_; }

 private:
  bool keep(size_t size);
  bool keepName();
  bool readQuestion(const Question& question);
  bool readRecord(Section section, Record& record);
  bool skipToOptions(size_t count);
  bool skipName();
  size_t expand(size_t& offset, uint8_t* out);
  bool expandOwner(size_t offset, Record& record);
  bool expandData(size_t offset, Record& record);
  bool rewriteData(size_t offset, const Record& record, uint8_t* out, size_t& size);

  Context& context_;
  Input& input_;
  uint8_t* message_ = nullptr;
  size_t size_ = 0;
  Records records_ = {};
  uint16_t signatures_ = 0;
  bool isNameError_ = false;
  size_t optionsSize_ = 0;
};

}  // namespace dns
}  // namespace detail
}  // namespace csprop
