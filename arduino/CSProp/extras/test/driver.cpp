#include "driver.h"

#include <CSProp.h>
#include <csprop/kernels.h>
#include <csprop/words.h>

#include "operations.h"

uint8_t request[1 << 16];
uint32_t requestSize;
uint8_t response[1 << 12];

namespace {

using csprop::Bytes;
using csprop::Key;
using csprop::Scheme;
using csprop::detail::readWords;
using csprop::detail::Residue;
using csprop::detail::Scratch;
using csprop::detail::writeWords;

constexpr size_t kMaxWords = 128;

// All zeros at first, as their constructors would leave them.
csprop::Random generator;
csprop::SecretPrime prime;
Bytes entropy;
volatile uint32_t progressCount;

csprop::Workspace<1024> smallSpace;
csprop::Workspace<2048> usualSpace;
csprop::Workspace<4096> largeSpace;

Scratch readWorkspace(FieldReader& in) {
  const uint32_t bits = in.number();
  if (bits <= 1024) {
    return smallSpace;
  }
  return bits <= 2048 ? Scratch(usualSpace) : Scratch(largeSpace);
}

const csprop::Hash& readHash(FieldReader& in) {
  const csprop::Hash* const hashes[] = {&csprop::kSha1, &csprop::kSha224, &csprop::kSha256,
                                        &csprop::kSha384, &csprop::kSha512};
  return *hashes[in.number()];
}

// The modulus, the exponent, the least e_low, and 1 to allow a weak key.
Key readKey(FieldReader& in) {
  const Bytes modulus = in.bytes();
  const Key plain(modulus, in.bytes());
  const Key key = plain.withMinExponent(in.number());
  return in.number() == 1 ? key.allowingWeak() : key;
}

// The padding, the hash, and the salt's size or all ones.
Scheme readScheme(FieldReader& in) {
  const bool isPss = in.bytes() == "pss";
  const csprop::Hash& hash = readHash(in);
  const uint32_t salt = in.number();
  const size_t anySalt = Scheme::kAnySalt;
  return isPss ? Scheme::pss(hash, salt == 0xffffffff ? anySalt : salt) : Scheme::pkcs1(hash);
}

void seed(FieldReader& in, FieldWriter& out) {
  entropy = in.bytes();
  const csprop::EntropySource source = [](uint8_t* bytes, size_t size) {
    const size_t take = csprop::detail::smaller(size, entropy.size);
    memcpy(bytes, entropy.data, take);
    entropy = entropy.from(take);
    return take == size;
  };
  out.add(generator.seed(entropy.size == 0 ? nullptr : source).message());
}

// The prime is the first thing in its object, which is the only way to see it.
void draw(FieldReader& /*in*/, FieldWriter& out) {
  out.add(prime.draw(generator).message());
  writeWords(out.add(sizeof(Residue)), reinterpret_cast<const uint32_t*>(&prime));
}

void isPrime(FieldReader& in, FieldWriter& out) {
  Residue candidate;
  readWords(candidate.words, 4, in.bytes());
  csprop::detail::Field modP;
  out.add(isProbablePrime(modP, candidate, generator) ? "prime" : "composite");
}

// Destroys the prime, as leaving its scope would.
void destroy(FieldReader& /*in*/, FieldWriter& /*out*/) { prime.~SecretPrime(); }

void hash(FieldReader& in, FieldWriter& out) {
  const csprop::Hash& function = readHash(in);
  const size_t piece = in.number();
  csprop::Hasher hasher(function);
  feed(hasher, in.bytes(), piece);
  hasher.finish(out.add(function.size).data);
}

void verify(FieldReader& in, FieldWriter& out) {
  const Bytes check = in.bytes();
  const Key key = readKey(in);
  const Scheme scheme = readScheme(in);
  const Scratch scratch = readWorkspace(in);
  const Bytes digest = in.bytes();
  const size_t piece = in.number();
  const Bytes padded = in.bytes();
  const Bytes input = padded.from(in.number());
  if (check == "standard") {
    out.add(verifySignature(key, scheme, digest, input, scratch).message());
  } else if (check == "paper") {
    out.add(verifyPaper(key, scheme, digest, input, scratch).message());
  } else if (check == "no-secret") {
    out.add(verifyNoSecret(key, scheme, digest, input, scratch).message());
  } else {
    const csprop::Buffer result(reinterpret_cast<uint8_t*>(scratch.words), scratch.size * 4 / 9);
    csprop::WitnessCheck witness(prime, key, scheme, result);
    feed(witness, input, piece);
    const Bytes overwritten = in.bytes();
    for (size_t i = 0; i < overwritten.size; i++) {
      result.data[i] = overwritten.data[i];
    }
    out.add(witness.finish(digest).message());
    out.add(witness.finish(digest).message());
  }
}

// Answers with the output, the status, and the workspace's bytes ORed together.
void encrypt(FieldReader& in, FieldWriter& out) {
  const auto function = in.bytes() == "partial" ? csprop::encryptPartial : csprop::encrypt;
  const Key key = readKey(in);
  const csprop::Hash& oaepHash = readHash(in);
  const Scratch scratch = readWorkspace(in);
  const Bytes message = in.bytes();
  const csprop::Buffer ciphertext = out.add(in.number());
  memset(ciphertext.data, 0, ciphertext.size);
  memset(scratch.words, 0, scratch.size * 4);
  out.add(function(ciphertext, key, message, generator, scratch, oaepHash).message());
  uint32_t left = 0;
  for (size_t i = 0; i < scratch.size; i++) {
    left |= scratch.words[i];
  }
  writeWords(out.add(4), &left);
}

// For n words of a, b and N, answers a + b, a − b, a·b and a·b mod N.
void words(FieldReader& in, FieldWriter& out) {
  static uint32_t numbers[3][kMaxWords];
  static uint32_t result[2 * kMaxWords];
  static uint32_t scratch[2 * kMaxWords];
  const size_t n = in.number();
  for (uint32_t* number : numbers) {
    readWords(number, n, in.bytes());
  }
  result[n] = csprop_add(result, numbers[0], numbers[1], n);
  writeWords(out.add(4 * n + 4), result);
  result[n] = csprop_sub(result, numbers[0], numbers[1], n);
  writeWords(out.add(4 * n + 4), result);
  csprop::detail::multiply(result, numbers[0], numbers[1], n, scratch);
  writeWords(out.add(8 * n), result);
  csprop::detail::reduce(result, numbers[2], n, in.number(), scratch);
  writeWords(out.add(4 * n), result);
}

// For p, a, b, c, d and two sums, answers a + b, a·b, a·b + c·d, the shrunken sum and a = b.
void field(FieldReader& in, FieldWriter& out) {
  Residue given[5];
  for (Residue& residue : given) {
    readWords(residue.words, 4, in.bytes());
  }
  csprop::detail::Sums sum;
  readWords(sum.even(), 5, in.bytes());
  readWords(sum.odd(), 5, in.bytes());
  csprop::detail::Field modP;
  modP.setModulus(given[0]);
  Residue results[4];
  modP.add(results[0], given[1], given[2]);
  modP.multiply(results[1], given[1], given[2]);
  modP.multiplyAdd(results[2], given[1], given[2], given[3], given[4]);
  modP.shrink(results[3], sum);
  for (const Residue& result : results) {
    writeWords(out.add(sizeof result), result.words);
  }
  out.add(1).data[0] = csprop::detail::Field::areEqual(given[1], given[2]) ? 1 : 0;
}

// Takes a sum, rows, limbs and how many bytes of that last field to skip.
void dot(FieldReader& in, FieldWriter& out) {
  static uint16_t rows[4 * kMaxWords];
  uint32_t sum[5];
  readWords(sum, 5, in.bytes());
  const Bytes entries = in.bytes();
  for (size_t i = 0; i < entries.size / 2; i++) {
    rows[i] = csprop::detail::load16(entries.data + 2 * i);
  }
  const Bytes padded = in.bytes();
  const Bytes limbs = padded.from(in.number());
  csprop_dot(sum, limbs.data, rows, limbs.size / 2);
  writeWords(out.add(sizeof sum), sum);
}

const Operation kOperations[] = {{"seed", seed},        {"draw", draw},       {"hash", hash},
                                 {"is-prime", isPrime}, {"destroy", destroy}, {"verify", verify},
                                 {"words", words},      {"field", field},     {"encrypt", encrypt},
                                 {"dot", dot}};

}  // namespace

extern "C" void countProgress() { progressCount++; }

int serve() {
  csprop::onProgress(countProgress);
  FieldReader in({request, requestSize});
  FieldWriter out(response);
  const Bytes name = in.bytes();
  runAny(kOperations, name, in, out);
  runAny(kCurveOperations, name, in, out);
  return static_cast<int>(out.size());
}
