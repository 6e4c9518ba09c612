#include "options.h"

#include "../curve/ecdsa_check.h"
#include "../feed.h"
#include "../verify.h"
#include "../witness.h"
#include "record_set.h"

namespace csprop {
namespace detail {
namespace dns {
namespace {

class ProofReader {
 public:
  ProofReader(Context& context, Input& input, Records records)
      : context_(context), input_(input), records_(records) {}

  // Reads an option's data, until `end` bytes of the reply are left.
  void read(size_t end) {
    uint8_t version = 0;
    if (input_.left() == end || !input_.read({&version, 1}) || version != kProofVersion) {
      return;
    }
    uint8_t entry[4] = {};
    while (input_.left() - end >= sizeof entry && input_.read(entry) &&
           load16(entry + 2) <= input_.left() - end) {
      const size_t size = load16(entry + 2);
      const size_t next = input_.left() - size;
      for (Record& record : records_) {
        if (record.type == kRrsig && record.number == load16(entry)) {
          check(record, size);
          break;
        }
      }
      input_.skipTo(next);
    }
  }

 private:
  void check(Record& rrsig, size_t size) {
    const Rrsig fields = {rrsig.data};
    const Hash* hash = signedHash(fields.algorithm());
    const Record* key = hash == nullptr || rrsig.signedBy != nullptr ? nullptr : keyOf(fields);
    uint8_t digest[Hash::kMaxSize];
    if (key == nullptr || !isWanted(rrsig, *key)) {
      context_.spend(Work::kStep);  // Finding that out took a pass, and entries may repeat.
    } else if (context_.spend(Work::kProof) &&
               RecordSet::coveredBy(records_, rrsig).digest(context_, fields, *hash, digest) &&
               holds(fields, {key->data}, *hash, {digest, hash->size}, size)) {
      rrsig.signedBy = key;
      context_.byProof++;
    }
  }

  bool holds(Rrsig rrsig, Dnskey key, const Hash& hash, Bytes digest, size_t size) {
    const Curve* curve = ecdsaCurve(key.algorithm());
    if (curve != nullptr) {
      return bySlopes(key.ecdsa(*curve), EcdsaSignature::fromPair(*curve, rrsig.signature()),
                      digest, size);
    }
    return context_.settings.usesWitness() ? byWitness(key.rsa(), Scheme::pkcs1(hash), digest, size)
                                           : byPaper(key.rsa(), Scheme::pkcs1(hash), digest, size);
  }

  // If two keys share the tag and this is the wrong one, the signature is verified in full.
  const Record* keyOf(Rrsig rrsig) const {
    const Record* first = records_.find(rrsig.signer(), kDnskey);
    for (const Record* key = first; key != nullptr; key = key->next) {
      if (key->type == kDnskey && key->number == rrsig.keyTag() && key->section == first->section &&
          Dnskey{key->data}.algorithm() == rrsig.algorithm() && key->owner == first->owner) {
        return key;
      }
    }
    return nullptr;
  }

  // A proof that would never be used is skipped, which can cost only time.
  bool isWanted(const Record& rrsig, const Record& key) const {
    if (rrsig.section == Section::kAnswer) {
      return true;
    }
    const uint16_t type = Rrsig{rrsig.data}.typeCovered();
    if (type != kDnskey && type != kDs) {
      return type != kNs;
    }
    const Record* keys = records_.find(rrsig.owner, kDnskey);
    return (keys == nullptr || !keys->isKnown) && (type == kDs || isNamedByDs(key));
  }

  bool isNamedByDs(const Record& key) const {
    const Settings& settings = context_.settings;
    for (size_t i = 0; i < settings.anchorCount && key.owner == Name(); i++) {
      if (Ds{settings.anchors[i]}.names(key)) {
        return true;
      }
    }
    for (const Record& record : records_) {
      if (record.type == kDs && Ds{record.data}.names(key) && record.owner == key.owner) {
        return true;
      }
    }
    return false;
  }

  __attribute__((noinline)) bool byWitness(const Key& key, const Scheme& scheme, Bytes digest,
                                           size_t size) {
    WitnessCheck witness(*context_.settings.prime, key, scheme);
    return feed<kRsaPiece>(witness, input_, size) && witness.finish(digest).ok();
  }

  __attribute__((noinline)) bool bySlopes(const EcdsaKey& key, const EcdsaSignature& signature,
                                          Bytes digest, size_t size) {
    EcdsaCheck slopes(key, digest, signature);
    return feed<kEcdsaPiece>(slopes, input_, size) && slopes.finish().ok();
  }

  // The proof goes at the end of the spare memory, and the rest is the workspace.
  bool byPaper(const Key& key, const Scheme& scheme, Bytes digest, size_t size) {
    const Buffer room = context_.spare();
    if (size == 0 || size > room.size) {
      return false;
    }
    const Buffer proof(room.data + room.size - size, size);
    return input_.read(proof) && verifyPaper(key, scheme, digest, {proof.data, size},
                                             Scratch::within({room.data, room.size - size}))
                                     .ok();
  }

  Context& context_;
  Input& input_;
  Records records_;
};

}  // namespace

bool readOptions(Context& context, Input& input, const Reply& reply, bool needsChain) {
  const size_t end = input.left() - reply.optionsSize();
  bool hasChain = false;
  uint8_t option[4] = {};
  while (input.left() > end && input.read(option)) {
    size_t next = 0;
    if (!input.endOf(load16(option + 2), next) || next < end) {
      return context.fail(DnsFault::kMalformed);
    }
    hasChain = hasChain || (load16(option) == kChainOption && load16(option + 2) > 0);
    if (load16(option) == kProofOption && context.settings.proofs != Proofs::kUnwanted) {
      ProofReader(context, input, reply.records()).read(next);
    }
    input.skipTo(next);
  }
  return input.skipTo(0) && (hasChain || !needsChain || context.fail(DnsFault::kNoChain)) &&
         !context.hasFailed();
}

}  // namespace dns
}  // namespace detail
}  // namespace csprop
