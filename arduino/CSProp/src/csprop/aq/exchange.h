// Agrees on a fresh key of kAqKeySize bytes in three messages, and confirms it both ways.
//
// Both sides need entropy, and no counter will do: a side whose bytes repeat can have a recorded
// exchange replayed to it. Each takes its pairing's table if there is one. Any refusal ends the
// exchange. A message's Buffer may overlap the message that it answers.
//
// RAM for each call: 2.7 KB of stack, which is wiped afterwards.
#pragma once

#include "../random.h"
#include "keys.h"

namespace csprop {

enum class AqExchange : uint8_t {
  kEphemeral,  // Scheme I. Whoever steals a node's key can pose as anyone to it.
  kEchmqv,     // Scheme II. A stolen key lets one pose only as its owner.
};

constexpr size_t kAqHelloSize = 37;
constexpr size_t kAqReplySize = 53;
constexpr size_t kAqConfirmationSize = 20;

namespace detail {
namespace aq {

// One node's p and P.
struct Ephemeral {
  Element secret;
  uint8_t point[kPointSize];
};

// What both sides derive.
struct Agreed {
  uint8_t key[kAqKeySize];
  uint8_t replyTag[16];
  uint8_t confirmationTag[16];
};

}  // namespace aq
}  // namespace detail

// The side that speaks first. RAM: 80 bytes.
class AqInitiator : detail::Uncopyable {
 public:
  // The pairing must outlive this, and keep its keys during an exchange.
  AqInitiator(AqExchange scheme, AqPairing& pairing) : pairing_(pairing), scheme_(scheme) {}
  ~AqInitiator() { end(); }

  // Starts an exchange, in the place of any that is under way.
  CSPROP_MUST_USE AqStatus start(Buffer hello, Random& random);

  // Writes the key and the last message only if the peer has the same key.
  CSPROP_MUST_USE AqStatus finish(Buffer key, Buffer confirmation, Bytes reply);

 private:
  void end();

  AqPairing& pairing_;
  detail::aq::Ephemeral own_ = {};
  AqExchange scheme_;
  bool isStarted_ = false;
};

// The side that answers. RAM: 72 bytes.
class AqResponder : detail::Uncopyable {
 public:
  // The pairing must outlive this.
  AqResponder(AqExchange scheme, AqPairing& pairing) : pairing_(pairing), scheme_(scheme) {}
  ~AqResponder() { end(); }

  // Answers a hello that claims to be from the pairing's peer, in the place of any exchange that is
  // under way.
  CSPROP_MUST_USE AqStatus respond(Buffer reply, Bytes hello, Random& random);

  // Writes the key only if the peer has it too.
  CSPROP_MUST_USE AqStatus finish(Buffer key, Bytes confirmation);

 private:
  void end();

  AqPairing& pairing_;
  detail::aq::Agreed agreed_ = {};
  AqExchange scheme_;
  bool isStarted_ = false;
};

}  // namespace csprop
