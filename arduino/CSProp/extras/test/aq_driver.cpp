// One node of AQ. Every answer starts with a status, and then has what the call was given to write
// in.
#include "aq_driver.h"

#include <CSPropAq.h>

#include "../bench/lazy.h"
#include "aq_damage.h"
#include "driver.h"

// The tests write these with `csprop.jar aq header`. A Mega has no room for both.
#if __has_include("Designated.h") && !defined(ONLY_GENERAL)
#include "Designated.h"
#else
const csprop::AqNode kDesignated = {};
#endif
#if __has_include("General.h") && (defined(ONLY_GENERAL) || !defined(__AVR__))
#include "General.h"
#else
const csprop::AqNode kGeneral = {};
#endif

uint8_t request[kRequestRoom];
uint32_t requestSize;
uint8_t response[kResponseRoom];

__attribute__((weak)) void conceal(const void* /*bytes*/, size_t /*size*/) {}
__attribute__((weak)) void disclose(const void* /*bytes*/, size_t /*size*/) {}

namespace {

using csprop::AqCounter;
using csprop::AqExchange;
using csprop::AqStatus;
using csprop::Buffer;
using csprop::Bytes;
using csprop::detail::Room;

csprop::AqKey key;
csprop::AqPeer peer;
csprop::AqPairing pairing;
csprop::Random generator;
Bytes entropy;

Lazy<AqCounter> counter;
Lazy<csprop::AqInitiator> initiator;
Lazy<csprop::AqResponder> responder;

// The counter's storage. The power fails during one write, which leaves any value.
constexpr size_t kCounterAddress = 100;
uint8_t storage[AqCounter::kSize];
uint32_t writesLeft;
uint8_t tornValue;

uint8_t readStorage(size_t address) { return storage[address - kCounterAddress]; }

void writeStorage(size_t address, uint8_t value) {
  if (writesLeft > 0) {
    storage[address - kCounterAddress] = --writesLeft == 0 ? tornValue : value;
  }
}

// Holds the place of the status, so that a call can write its results straight into the response.
class Answer {
 public:
  explicit Answer(FieldWriter& out) : out_(out), code_(out.add(1).data) {}

  Buffer room(uint32_t size) {
    const Buffer room = out_.add(static_cast<size_t>(size));
    memset(room.data, 0, room.size);
    return room;
  }

  void is(AqStatus status) { *code_ = status.code(); }

 private:
  FieldWriter& out_;
  uint8_t* code_;
};

// The request ends a name with a zero.
const char* nameFrom(FieldReader& in) { return reinterpret_cast<const char*>(in.bytes().data); }

csprop::AqFreshness freshnessFrom(FieldReader& in) {
  return in.bytes() == "counter" ? csprop::AqFreshness(*counter) : generator;
}

AqExchange schemeFrom(FieldReader& in) {
  return in.bytes() == "ECHMQV" ? AqExchange::kEchmqv : AqExchange::kEphemeral;
}

void message(FieldReader& in, FieldWriter& out) {
  out.add(AqStatus(static_cast<AqStatus::Code>(in.number())).message());
}

void begin(FieldReader& /*in*/, FieldWriter& out) { Answer(out).is(pairing.begin(kDesignated)); }

void receive(FieldReader& in, FieldWriter& out) {
  const Bytes given[] = {in.bytes(), in.bytes()};
  if (given[0].size >= 36) {
    conceal(given[0].data + 4, 32);
  }
  Answer(out).is(key.receive(given[0], given[1], nameFrom(in)));
}

void derive(FieldReader& in, FieldWriter& out) {
  const Bytes given[] = {in.bytes(), in.bytes()};
  Answer(out).is(peer.derive(given[0], given[1], nameFrom(in)));
}

void pair(FieldReader& /*in*/, FieldWriter& out) { Answer(out).is(pairing.begin(key, peer)); }

// Puts in the pairing a "secret" or a peer's "point" that no authority could be made to issue.
void plant(FieldReader& in, FieldWriter& out) {
  namespace aq = csprop::detail::aq;
  aq::Pair& keys = *const_cast<aq::Pair*>(aq::Inside::of(pairing));
  if (in.bytes() == "secret") {
    aq::read(keys.own.secret, in.bytes().data);
  } else {
    aq::read(keys.peer.point.x, in.bytes().data);
    aq::read(keys.peer.point.y, in.bytes().data);
  }
  Answer(out).is(AqStatus::kOk);
}

// Takes a kind of damage and its place. It holds from now on, for a table that is in use too.
void damage(FieldReader& in, FieldWriter& out) {
  const uint32_t kind = in.number();
  setDamage(static_cast<Damage>(kind), in.number());
  Answer(out).is(AqStatus::kOk);
}

// Takes a table's name, and the digest of an owner to put in the place of its own.
void table(FieldReader& in, FieldWriter& out) {
  const Bytes name = in.bytes();
  csprop::AqTable chosen = name == "general" ? kGeneral.table : kDesignated.table;
#ifndef __AVR__
  for (uint8_t part = 0; part < 8; part++) {
    conceal(chosen.part(part), 8 * 16 * 32 * (name == "general" ? 3U : 5U));
  }
#endif
  const Bytes owner = in.bytes();
  chosen.owner = owner.size > 0 ? owner.data : chosen.owner;
  Answer(out).is(pairing.useTable(name == "none" ? csprop::AqTable{} : damageable(chosen)));
}

bool takeEntropy(uint8_t* out, size_t size) {
  if (entropy.size < size) {
    return false;
  }
  memcpy(out, entropy.data, size);
  entropy = entropy.from(size);
  return true;
}

void seed(FieldReader& in, FieldWriter& out) {
  entropy = in.bytes();
  new (Room{reinterpret_cast<uint8_t*>(&generator)}) csprop::Random;
  Answer(out).is(generator.seed(takeEntropy).ok() ? AqStatus::kOk : AqStatus::kNoEntropy);
  conceal(&generator, 32);
}

// Starts the board with this storage. The write of this number, from 1, leaves this value.
void restart(FieldReader& in, FieldWriter& out) {
  const Bytes stored = in.bytes();
  if (stored.size == sizeof storage) {
    memcpy(storage, stored.data, sizeof storage);
  }
  writesLeft = in.number();
  tornValue = static_cast<uint8_t>(in.number());
  counter.make(readStorage, writeStorage, kCounterAddress);
  Answer(out).is(AqStatus::kOk);
}

void count(FieldReader& in, FieldWriter& out) {
  Answer answer(out);
  answer.is((*counter).next(answer.room(in.number())));
  memcpy(out.add(sizeof storage).data, storage, sizeof storage);
}

// Stands for 2^32 − 1 uses in this start. Their number is the counter's last member.
void exhaust(FieldReader& /*in*/, FieldWriter& out) {
  memset(reinterpret_cast<uint8_t*>(&*counter) + sizeof(AqCounter) - 4, 0xff, 4);
  Answer(out).is(AqStatus::kOk);
}

void fixed(FieldReader& in, FieldWriter& out) {
  Answer answer(out);
  answer.is(pairing.fixedKey(answer.room(in.number())));
}

// Takes room, "in-place" or anything else, and the bytes to act on.
struct Work {
  Work(FieldReader& in, Answer& answer) : room(answer.room(in.number())) {
    const bool isInPlace = in.bytes() == "in-place";
    given = in.bytes();
    if (isInPlace && given.size > 0) {
      memcpy(room.data, given.data, given.size);
      given.data = room.data;
    }
  }

  Buffer room;
  Bytes given;
};

// Takes a scheme, a source of freshness, a context, and the work.
void seal(FieldReader& in, FieldWriter& out) {
  const Bytes scheme = in.bytes();
  const csprop::AqFreshness freshness = freshnessFrom(in);
  const Bytes context = in.bytes();
  Answer answer(out);
  const Work work(in, answer);
  const Bytes text = concealed(work.given);
  if (scheme == "signcryption") {
    answer.is(signcrypt(work.room, pairing, text, freshness));
  } else if (scheme == "ecies") {
    answer.is(sealEcies(work.room, pairing, context, text, freshness));
  } else {
    answer.is(sealEcies(work.room, peer, context, text, freshness));
  }
}

void open(FieldReader& in, FieldWriter& out) {
  const bool isSigned = in.bytes() == "signcryption";
  const Bytes context = in.bytes();
  Answer answer(out);
  const Work work(in, answer);
  answer.is(isSigned ? openSigncrypted(work.room, pairing, work.given)
                     : openEcies(work.room, key, context, work.given));
}

void initiate(FieldReader& in, FieldWriter& out) {
  Answer answer(out);
  csprop::AqInitiator& side = initiator.make(schemeFrom(in), pairing);
  answer.is(side.start(answer.room(in.number()), generator));
}

void confirm(FieldReader& in, FieldWriter& out) {
  Answer answer(out);
  const Buffer rooms[] = {answer.room(in.number()), answer.room(in.number())};
  answer.is((*initiator).finish(rooms[0], rooms[1], in.bytes()));
}

void respond(FieldReader& in, FieldWriter& out) {
  Answer answer(out);
  csprop::AqResponder& side = responder.make(schemeFrom(in), pairing);
  const Buffer reply = answer.room(in.number());
  answer.is(side.respond(reply, in.bytes(), generator));
}

void accept(FieldReader& in, FieldWriter& out) {
  Answer answer(out);
  const Buffer agreed = answer.room(in.number());
  answer.is((*responder).finish(agreed, in.bytes()));
}

// Branches on a secret, to show that the tests would see it.
void leak(FieldReader& in, FieldWriter& out) {
  const Bytes secret = concealed(in.bytes());
  if (secret.size > 0 && secret.data[0] != 0) {
    out.add("set");
  }
}

const Operation kOperations[] = {
    {"message", message}, {"begin", begin},       {"receive", receive}, {"derive", derive},
    {"pair", pair},       {"table", table},       {"seed", seed},       {"restart", restart},
    {"count", count},     {"fixed", fixed},       {"seal", seal},       {"open", open},
    {"leak", leak},       {"initiate", initiate}, {"confirm", confirm}, {"respond", respond},
    {"accept", accept},   {"plant", plant},       {"damage", damage},   {"exhaust", exhaust}};

__attribute__((noinline)) void run(Bytes name, FieldReader& in, FieldWriter& out) {
  runAny(kOperations, name, in, out);
  runAny(kAqArithmetic, name, in, out);
}

// Makes a call on a clean stack, and adds a hash of what it leaves there. Only the emulators allow
// that.
void inspect(FieldReader& in, FieldWriter& out) {
  constexpr size_t kDepth = 3200;
  csprop::detail::wipeStack(kDepth);
  run(in.bytes(), in, out);
  const volatile uint8_t* left = static_cast<uint8_t*>(__builtin_frame_address(0)) - kDepth;
  uint32_t sum = 0;
  for (size_t i = 0; i < kDepth; i++) {
    sum += (sum << 8) + left[i];
  }
  csprop::detail::store32(out.add(4).data, sum);
}

}  // namespace

extern "C" __attribute__((noinline)) void countProgress() { __asm__ volatile(""); }

int serve() {
  csprop::onProgress(countProgress);
  FieldReader in({request, static_cast<size_t>(requestSize)});
  FieldWriter out(response);
  const Bytes name = in.bytes();
  if (name == "inspect") {
    inspect(in, out);
  } else {
    run(name, in, out);
  }
  disclose(request, sizeof request);
  disclose(response, sizeof response);
  return static_cast<int>(out.size());
}
