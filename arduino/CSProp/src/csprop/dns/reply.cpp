#include "reply.h"

#include <string.h>

namespace csprop {
namespace detail {
namespace dns {
namespace {

constexpr size_t kHeaderSize = 12;
constexpr size_t kFixedFields = 10;  // Type, class, TTL and length.
constexpr uint8_t kPointer = 0xc0;
constexpr size_t kMaxPointers = 16;

// Where a type's data holds names that may be compressed, and are lower case in canonical form
// (RFC 4034 section 6.2).
struct Layout {
  uint8_t type;
  uint8_t bytesBefore;
  uint8_t stringsBefore;
  uint8_t names;
};

const Layout kLayouts[] = {{kNs, 0, 0, 1},   {3, 0, 0, 1},  {4, 0, 0, 1},   {kCname, 0, 0, 1},
                           {kSoa, 0, 0, 2},  {7, 0, 0, 1},  {8, 0, 0, 1},   {9, 0, 0, 1},
                           {12, 0, 0, 1},    {14, 0, 0, 2}, {15, 2, 0, 1},  {17, 0, 0, 2},
                           {18, 2, 0, 1},    {21, 2, 0, 1}, {24, 18, 0, 1}, {26, 2, 0, 2},
                           {30, 0, 0, 1},    {33, 6, 0, 1}, {35, 4, 3, 1},  {36, 2, 0, 1},
                           {kDname, 0, 0, 1}};

const Layout* layoutOf(uint16_t type) {
  for (const Layout& layout : kLayouts) {
    if (layout.type == type) {
      return &layout;
    }
  }
  return nullptr;
}

// Checks that the data holds the fields that the validator reads.
bool isWellFormed(const Record& record) {
  const Bytes data = record.data;
  switch (record.type) {
    case kCname:
    case kDname:
      return Name::measure(data) == data.size;
    case kDs:
    case kDnskey:
      return data.size >= Ds::kFixedSize;
    case kRrsig:
      return data.size > Rrsig::kFixedSize && Name::measure(data.from(Rrsig::kFixedSize)) > 0;
    case kNsec:
      return Name::measure(data) > 0 && Nsec{data}.types().isWellFormed();
    case kNsec3:
      return Nsec3{data}.isWellFormed();
    default:
      return true;
  }
}

}  // namespace

bool Reply::read(const Question& question) {
  message_ = context_.takeFront(0);
  if (!input_.start() || !keep(kHeaderSize)) {
    return false;
  }
  // A response, to a plain query, and not truncated.
  if (load16(message_) != question.id || (message_[2] & 0xfa) != 0x80) {
    return context_.fail(DnsFault::kMalformed);
  }
  const uint8_t rcode = message_[3] & 0x0f;
  isNameError_ = rcode == 3;
  if (rcode != 0 && !isNameError_) {
    return context_.fail(DnsFault::kGatewayFailed);
  }
  if (!readQuestion(question)) {
    return context_.fail(DnsFault::kMalformed);
  }

  const uint32_t answers = load16(message_ + 6);
  Record** end = &records_.first;
  for (uint32_t i = 0; i < answers + load16(message_ + 8); i++) {
    Record record = {};
    if (!context_.spend(Work::kRecord) ||
        !readRecord(i < answers ? Section::kAnswer : Section::kAuthority, record)) {
      return context_.fail(DnsFault::kMalformed);
    }
    if (record.type != 0) {
      uint8_t* place = context_.takeBack(sizeof record);
      if (place == nullptr) {
        return false;
      }
      *end = static_cast<Record*>(memcpy(place, &record, sizeof record));
      end = &(*end)->next;
    }
  }
  return skipToOptions(load16(message_ + 10));
}

void Reply::append(Records more) {
  Record** end = &records_.first;
  while (*end != nullptr) {
    end = &(*end)->next;
  }
  *end = more.first;
}

bool Reply::isReferral() const {
  bool hasServers = false;
  for (const Record& record : records_) {
    if (record.section == Section::kAnswer || record.type == kSoa) {
      return false;
    }
    hasServers = hasServers || record.type == kNs;
  }
  return hasServers && !isNameError_;
}

bool Reply::keep(size_t size) {
  if (size > input_.left()) {
    return context_.fail(DnsFault::kMalformed);
  }
  uint8_t* place = context_.takeFront(size);
  size_ += size;
  return place != nullptr && input_.read({place, size});
}

bool Reply::keepName() {
  for (size_t size = 0; size < kMaxName && keep(1);) {
    const uint8_t length = message_[size_ - 1];
    if (length >= kPointer) {
      return keep(1);
    }
    if (length == 0 || length > kMaxLabel || !keep(length)) {
      return length == 0;
    }
    size += 1U + length;
  }
  return false;
}

bool Reply::readQuestion(const Question& question) {
  const size_t size = question.name.wire().size;
  const uint8_t* name = message_ + kHeaderSize;
  return load16(message_ + 4) == 1 && keep(size + 4) && Name::measure({name, size}) == size &&
         Name(name) == question.name && load16(name + size) == question.type &&
         load16(name + size + 2) == kClassIn;
}

// A record of another class is left with type 0.
bool Reply::readRecord(Section section, Record& record) {
  const size_t start = size_;
  if (!keepName() || !keep(kFixedFields)) {
    return false;
  }
  const size_t dataStart = size_;
  const uint8_t* fields = message_ + size_ - kFixedFields;
  if (!keep(load16(fields + 8))) {
    return false;
  }
  record.number = load16(fields) == kRrsig ? signatures_++ : 0;
  if (load16(fields + 2) != kClassIn) {
    return true;
  }
  record.type = load16(fields);
  record.ttl = load32(fields + 4);
  record.section = section;
  record.data = {message_ + dataStart, size_ - dataStart};
  if (!expandOwner(start, record) || !expandData(dataStart, record) || !isWellFormed(record)) {
    return false;
  }
  if (record.type == kDnskey) {
    record.number = Dnskey{record.data}.computeTag();
  } else if (record.type == kRrsig) {
    const size_t end = dataStart + Rrsig{record.data}.signedFields().size;
    for (size_t i = dataStart + Rrsig::kFixedSize; i < end; i++) {
      message_[i] = toLower(message_[i]);
    }
  }
  return true;
}

bool Reply::skipToOptions(size_t count) {
  for (; count > 0; count--) {
    uint8_t fields[kFixedFields] = {};
    size_t end = 0;
    if (!skipName() || !input_.read(fields) || !input_.endOf(load16(fields + 8), end)) {
      return context_.fail(DnsFault::kMalformed);
    }
    if (load16(fields) == kOpt) {
      optionsSize_ = load16(fields + 8);
      return fields[4] == 0 || context_.fail(DnsFault::kGatewayFailed);  // The rcode's high bits.
    }
    if (!input_.skipTo(end)) {
      return false;
    }
  }
  return true;
}

bool Reply::skipName() {
  uint8_t length = 0;
  size_t end = 0;
  do {
    if (!input_.read({&length, 1}) || !input_.endOf(length > kMaxLabel ? 1 : length, end) ||
        !input_.skipTo(end)) {
      return false;
    }
  } while (length != 0 && length <= kMaxLabel);
  return length == 0 || length >= kPointer;
}

// Moves `offset` past a name, and writes it in lower case unless `out` is null. Returns its size,
// or 0 if it is malformed. A loop runs into the limit on pointers.
size_t Reply::expand(size_t& offset, uint8_t* out) {
  size_t size = 0;
  size_t pointers = 0;
  for (size_t at = offset; at < size_;) {
    const size_t length = message_[at];
    if (length >= kPointer && at + 1 < size_ && pointers < kMaxPointers) {
      offset = pointers++ == 0 ? at + 2 : offset;
      at = load16(message_ + at) & 0x3fffU;
      continue;
    }
    if (length > kMaxLabel || length >= size_ - at || size + length >= kMaxName) {
      break;
    }
    for (size_t i = 0; out != nullptr && i <= length; i++) {
      out[size + i] = toLower(message_[at + i]);
    }
    size += 1 + length;
    at += 1 + length;
    if (length == 0) {
      offset = pointers == 0 ? at : offset;
      return size;
    }
  }
  return 0;
}

// Records of one owner share one copy of it.
bool Reply::expandOwner(size_t offset, Record& record) {
  uint8_t name[kMaxName];
  const size_t size = expand(offset, name);
  if (size == 0) {
    return false;
  }
  for (const Record& earlier : records_) {
    if (earlier.owner == Name(name)) {
      record.owner = earlier.owner;
      return true;
    }
  }
  uint8_t* copy = context_.takeBack(size);
  if (copy != nullptr) {
    memcpy(copy, name, size);
    record.owner = Name(copy);
  }
  return copy != nullptr;
}

bool Reply::expandData(size_t offset, Record& record) {
  if (layoutOf(record.type) == nullptr) {
    return true;
  }
  size_t size = 0;
  uint8_t* copy = rewriteData(offset, record, nullptr, size) ? context_.takeBack(size) : nullptr;
  if (copy == nullptr || !rewriteData(offset, record, copy, size)) {
    return false;
  }
  record.data = {copy, size};
  return true;
}

// Measures the canonical form of the data that ends the message so far, and writes it unless `out`
// is null.
bool Reply::rewriteData(size_t offset, const Record& record, uint8_t* out, size_t& size) {
  const Layout& layout = *layoutOf(record.type);
  size = layout.bytesBefore;
  for (size_t i = 0; i < layout.stringsBefore && size < record.data.size; i++) {
    size += 1U + record.data.data[size];
  }
  if (size >= record.data.size) {
    return false;
  }
  if (out != nullptr) {
    memcpy(out, record.data.data, size);
  }
  offset += size;
  for (size_t i = 0; i < layout.names; i++) {
    const size_t nameSize = expand(offset, out == nullptr ? nullptr : out + size);
    if (nameSize == 0) {
      return false;
    }
    size += nameSize;
  }
  if (out != nullptr) {
    memcpy(out + size, message_ + offset, size_ - offset);
  }
  size += size_ - offset;
  return true;
}

}  // namespace dns
}  // namespace detail
}  // namespace csprop
