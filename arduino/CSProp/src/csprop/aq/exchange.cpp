#include "exchange.h"

#include "cipher.h"
#include "draw.h"
#include "format.h"
#include "modular.h"
#include "wiping.h"

namespace csprop {

using namespace detail::aq;

namespace {

static_assert(kAqHelloSize == kHeaderSize + kPointSize, "P");
static_assert(kAqReplySize == kAqHelloSize + kTagSize, "P and a tag");
static_assert(kAqConfirmationSize == kHeaderSize + kTagSize, "a tag");
static_assert(sizeof(Agreed) == 2 * kSize, "two blocks of HKDF");

Kind helloOf(AqExchange scheme) { return scheme == AqExchange::kEchmqv ? kMqvHello : kAqHello; }

AqStatus mayExchange(const Pair* pair, bool hasRoom) {
  if (pair == nullptr) {
    return AqStatus::kNoKey;
  }
  // Its own messages could be sent back to it.
  if (memcmp(pair->own.digest, pair->peer.digest, kSize) == 0) {
    return AqStatus::kOwnPeer;
  }
  return hasRoom ? AqStatus::kOk : AqStatus::kNoRoom;
}

__attribute__((noinline)) AqStatus drawEphemeral(Ephemeral& out, const Pair& pair,
                                                 const Transcript& use, Random& random) {
  Draw draw(pair.table, use);
  const AqStatus status = draw.start(random, &pair.own);
  if (!status.ok()) {
    return status;
  }
  Affine point;
  if (!draw.scalar(out.secret) || !draw.timesGenerator(point)) {
    return AqStatus::kBadTable;
  }
  compress(out.point, point);
  return AqStatus::kOk;
}

// The 128-bit e, of a point and the node that it is sent to.
void coefficient(Element& out, const uint8_t* point, Bytes to) {
  uint8_t padded[kSize / 2 + kSize] = {};
  hash(padded + kSize / 2, Transcript("mqv", {point, kPointSize}, to));
  read(out, padded);
}

// Turns the peer's point into (p + e₁x)(P + e₂Y). Returns false if that is infinity.
bool shareByMqv(Affine& point, const uint8_t* theirs, const Pair& pair, const Ephemeral& own) {
  Element factor;
  coefficient(factor, theirs, pair.own.digest);
  if (maskOfZero(factor) == 0) {
    Affine weighted;
    multiplyByShort(weighted, pair.peer.point, factor);
    if (!addPoints(point, point, weighted)) {
      return false;
    }
  }
  coefficient(factor, own.point, pair.peer.digest);
  multiplyScalars(factor, factor, pair.own.secret);
  addScalars(factor, factor, own.secret);
  if (reveal(maskOfZero(factor))) {
    return false;
  }
  multiplyPoint(point, point, factor);
  return true;
}

// Turns the peer's point into xY + pP, likewise.
bool shareByAq(Affine& point, AqPairing& pairing, const Ephemeral& own) {
  multiplyPoint(point, point, own.secret);
  return addPoints(point, point, Inside::fixedSecret(pairing));
}

AqStatus agree(Agreed& out, AqExchange scheme, AqPairing& pairing, const Ephemeral& own,
               const uint8_t* theirs, bool isInitiator) {
  const Pair& pair = *Inside::of(pairing);
  Affine point;
  if (!decompress(point, theirs) ||
      !(scheme == AqExchange::kEchmqv ? shareByMqv(point, theirs, pair, own)
                                      : shareByAq(point, pairing, own))) {
    return AqStatus::kBadPoint;
  }
  uint8_t shared[kPointSize];
  compress(shared, point);
  const uint8_t kind[] = {helloOf(scheme)};
  const Bytes digests[] = {pair.own.digest, pair.peer.digest};
  const Bytes points[] = {own.point, {theirs, kPointSize}};
  const size_t first = isInitiator ? 0 : 1;
  derive({reinterpret_cast<uint8_t*>(&out), sizeof out}, shared,
         Transcript("exchange", kind, digests[first], digests[1 - first], points[first],
                    points[1 - first]));
  return AqStatus::kOk;
}

AqStatus checkTag(const uint8_t* given, const uint8_t* expected) {
  return reveal(maskOfSame(given, expected, kTagSize)) ? AqStatus::kOk : AqStatus::kNotAuthentic;
}

}  // namespace

AqStatus AqInitiator::start(Buffer hello, Random& random) {
  const Pair* pair = Inside::of(pairing_);
  AqStatus status = mayExchange(pair, hello.size >= kAqHelloSize);
  const auto work = [&] {
    const uint8_t kind[] = {helloOf(scheme_)};
    return drawEphemeral(own_, *pair, Transcript("nonce hello", pair->peer.digest, kind), random);
  };
  status = status.ok() ? wipingStack(work) : status;
  isStarted_ = status.ok();
  if (isStarted_) {
    writeHeader(hello.data, helloOf(scheme_));
    memcpy(hello.data + kHeaderSize, own_.point, kPointSize);
  } else {
    end();
  }
  return status;
}

AqStatus AqInitiator::finish(Buffer key, Buffer confirmation, Bytes reply) {
  const auto work = [&]() -> AqStatus {
    if (!isExactly(reply, kReply, kAqReplySize)) {
      return AqStatus::kMalformed;
    }
    Agreed agreed;
    AqStatus status = agree(agreed, scheme_, pairing_, own_, reply.data + kHeaderSize, true);
    status = status.ok() ? checkTag(reply.data + kAqHelloSize, agreed.replyTag) : status;
    if (status.ok()) {
      memcpy(key.data, agreed.key, kAqKeySize);
      writeHeader(confirmation.data, kConfirmation);
      memcpy(confirmation.data + kHeaderSize, agreed.confirmationTag, kTagSize);
    }
    return status;
  };
  const bool hasRoom = key.size >= kAqKeySize && confirmation.size >= kAqConfirmationSize;
  AqStatus status = isStarted_ ? mayExchange(Inside::of(pairing_), hasRoom) : AqStatus::kNotStarted;
  status = status.ok() ? wipingStack(work) : status;
  end();
  return status;
}

void AqInitiator::end() {
  detail::wipe(&own_, sizeof own_);
  isStarted_ = false;
}

AqStatus AqResponder::respond(Buffer reply, Bytes hello, Random& random) {
  const Pair* pair = Inside::of(pairing_);
  const auto work = [&]() -> AqStatus {
    if (!isExactly(hello, helloOf(scheme_), kAqHelloSize)) {
      return AqStatus::kMalformed;
    }
    Ephemeral own;
    AqStatus status =
        drawEphemeral(own, *pair, Transcript("nonce reply", pair->peer.digest, hello), random);
    status = status.ok() ? agree(agreed_, scheme_, pairing_, own, hello.data + kHeaderSize, false)
                         : status;
    if (status.ok()) {
      writeHeader(reply.data, kReply);
      memcpy(reply.data + kHeaderSize, own.point, kPointSize);
      memcpy(reply.data + kAqHelloSize, agreed_.replyTag, kTagSize);
    }
    return status;
  };
  end();
  AqStatus status = mayExchange(pair, reply.size >= kAqReplySize);
  status = status.ok() ? wipingStack(work) : status;
  isStarted_ = status.ok();
  return status;
}

AqStatus AqResponder::finish(Buffer key, Bytes confirmation) {
  AqStatus status = AqStatus::kOk;
  if (!isStarted_) {
    status = AqStatus::kNotStarted;
  } else if (key.size < kAqKeySize) {
    status = AqStatus::kNoRoom;
  } else if (!isExactly(confirmation, kConfirmation, kAqConfirmationSize)) {
    status = AqStatus::kMalformed;
  } else {
    status = checkTag(confirmation.data + kHeaderSize, agreed_.confirmationTag);
  }
  if (status.ok()) {
    memcpy(key.data, agreed_.key, kAqKeySize);
  }
  end();
  return status;
}

void AqResponder::end() {
  detail::wipe(&agreed_, sizeof agreed_);
  isStarted_ = false;
}

}  // namespace csprop
