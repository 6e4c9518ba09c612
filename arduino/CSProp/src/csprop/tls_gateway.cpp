#include "tls_gateway.h"

#include <string.h>

#include "borrow.h"
#include "encrypt.h"
#include "feed.h"
#include "power.h"
#include "tls_request.h"

namespace csprop {
namespace detail {
namespace {

constexpr uint8_t kProve = 0x01;
constexpr uint8_t kComplete = 0x02;
constexpr uint8_t kProveEcdsa = 0x04;
constexpr uint8_t kProof = 0x81;
constexpr uint8_t kRefused = 0xff;
constexpr uint8_t kMalformed = 1;  // How a gateway that knows only RSA refuses kProveEcdsa.
constexpr uint8_t kAllParts = Header::kResult | Header::kQuotients;
constexpr uint32_t kSecondsWithoutEcdsa = 3600;

// Returns e/e_low, or 1 if a gateway cannot help.
uint64_t shareOf(const Key& key, uint16_t lowExponent) {
  const uint64_t share = lowExponent == 0 ? 0 : shortExponent(key) / lowExponent;
  return share > 1 && Replay::isSound(key, share) ? share : 1;
}

}  // namespace

bool TlsGateway::recoverDigest(Buffer digest, const Key& key, const Hash& hash, Bytes signature) {
  WitnessCheck check(prime_, key, Scheme::pkcs1(hash));
  if (check.remaining() == 0 || signature.size != key.length()) {
    return false;
  }
  uint8_t request[Header::kSize];
  Header{kAllParts, key.minExponent()}.write(request);
  size_t size = 0;
  if (!ask(kProve, request, key, Bytes(), signature, size) || size == 0) {
    return false;
  }
  return (feed<kRsaPiece>(check, link_, size) && check.recover(digest).ok()) || fail();
}

bool TlsGateway::proves(const EcdsaKey& key, Bytes digest, const EcdsaSignature& signature,
                        uint32_t now, Buffer idle) {
  if (hasFailed_ || hasRefusedEcdsa_ ||
      (lacksEcdsa_ && now - lackedEcdsaAt_ < kSecondsWithoutEcdsa)) {
    return false;
  }
  bool holds = false;
  borrow(sizeof(EcdsaCheck), idle, [&](Room room) {
    EcdsaCheck& check = *new (room) EcdsaCheck(key, digest, signature);
    size_t size = 0;
    holds = check.remaining() > 0 && askForSlopes(key, digest, signature, now, size) && size > 0 &&
            ((feed<kEcdsaPiece>(check, link_, size) && check.finish().ok()) || fail());
  });
  return holds;
}

bool TlsGateway::encryptPremaster(uint8_t* block, const Key& key, Scratch scratch) {
  const Header request = {kAllParts, smallFactor(key)};
  const Header expected = {kAllParts, shareOf(key, static_cast<uint16_t>(request.lowExponent))};
  if (expected.lowExponent == 1 || !prime_.isDrawn()) {
    repadPremaster(block, key, key.exponent());
    raiseSecret(block, key, key.exponent(), scratch);
    return false;
  }
  uint8_t header[Header::kSize];
  request.write(header);
  repadPremaster(block, key, header);
  raiseSecret(block, key, Bytes(header).from(1), scratch);

  auto* result = reinterpret_cast<uint8_t*>(scratch.words);
  size_t size = 0;
  if (ask(kComplete, Bytes(), key, header, {block, key.length()}, size) &&
      ((size == Header::kSize + expected.numbers() * key.length() &&
        readCompletion(result, key, expected, block)) ||
       fail())) {
    memcpy(block, result, key.length());
    return true;
  }
  // Finishing from C′ tells the gateway nothing new, as a second e_low would.
  expected.write(header);
  raiseSecret(block, key, Bytes(header).from(1), scratch);
  return false;
}

// Sends `before`, the key, and one field of `head` and `number`. Then reads the reply's header.
bool TlsGateway::ask(uint8_t type, Bytes before, const Key& key, Bytes head, Bytes number,
                     size_t& replySize) {
  if (hasFailed_) {
    return false;
  }
  const size_t fieldSize = head.size + number.size;
  TlsRequest request(link_, type, before.size + 6 + key.length() + key.exponent().size + fieldSize);
  request.add(before);
  request.addLength(key.length());
  request.add(key.modulus());
  request.addLength(key.exponent().size);
  request.add(key.exponent());
  request.addLength(fieldSize);
  request.add(head);
  request.add(number);
  roundTrips_++;
  return request.send(replySize) == kProof || fail();
}

// A refusal costs the gateway nothing here, since RSA's proofs may still be wanted of it.
__attribute__((noinline)) bool TlsGateway::askForSlopes(const EcdsaKey& key, Bytes digest,
                                                        const EcdsaSignature& signature,
                                                        uint32_t now, size_t& replySize) {
  const size_t size = key.curve().size();
  uint8_t header[Header::kSize];
  writeEcdsaHeader(header, partsOf(key.curve()));
  TlsRequest request(link_, kProveEcdsa, sizeof header + 5 * size);
  request.add(header);
  request.add(key.coordinates());
  request.addPadded(digest.first(smaller(digest.size, size)), size);
  request.addPadded(signature.r(), size);
  request.addPadded(signature.s(), size);
  roundTrips_++;
  const uint8_t type = request.send(replySize);
  uint8_t reason = 0;
  if (type != kRefused || replySize == 0 || !link_.read({&reason, 1})) {
    return type == kProof || fail();
  }
  link_.abort();
  hasRefusedEcdsa_ = true;
  lacksEcdsa_ = reason == kMalformed;
  lackedEcdsaAt_ = now;
  return false;
}

// A completion is a proof whose base is C′, whose exponent is e/e_low and whose result is C.
bool TlsGateway::readCompletion(uint8_t* result, const Key& key, const Header& expected,
                                const uint8_t* partial) {
  alignas(4) uint8_t piece[kRsaPiece];
  uint8_t header[Header::kSize];
  expected.write(header);
  Replay replay(prime_);
  if (!link_.read({piece, sizeof header}) || memcmp(piece, header, sizeof header) != 0 ||
      !replay.start(key, expected).ok()) {
    return false;
  }
  while (replay.part() != Replay::Part::kEnd) {
    const size_t offset = replay.offset();
    const size_t take = smaller(key.length() - offset, sizeof piece);
    uint8_t* bytes = replay.part() == Replay::Part::kResult ? result + offset : piece;
    if (!link_.read({bytes, take}) ||
        (replay.part() == Replay::Part::kBase && memcmp(bytes, partial + offset, take) != 0) ||
        !replay.update({bytes, take})) {
      return false;
    }
  }
  return replay.endsAtResult();
}

bool TlsGateway::fail() {
  link_.abort();
  hasFailed_ = true;
  return false;
}

}  // namespace detail
}  // namespace csprop
