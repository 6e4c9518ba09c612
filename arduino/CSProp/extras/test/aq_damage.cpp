#include "aq_damage.h"

namespace {

using namespace csprop::detail;

csprop::AqTable sound;
Damage damage;
uint32_t damagedPlace;

#ifndef __AVR__
constexpr size_t kWordsInNumber = aq::kWords * kBucketSize;

void damageNumber(uint32_t* words) {
  if (damage != Damage::kSwapped) {
    memset(words, damage == Damage::kErased ? 0xff : 0, 4 * kWordsInNumber);
    return;
  }
  for (size_t row = 0; row < 2 * kWordsInNumber; row += kBucketSize) {
    const uint32_t first = words[row];
    words[row] = words[row + 1];
    words[row + 1] = first;
  }
}

FlashAddress damagedCopy(uint8_t index) {
  static uint32_t copy[kWordsInNumber * 5 * kBucketsInPart];
  const size_t wordsInBucket = aq::numbersInBucket(sound) * kWordsInNumber;
  const size_t words = wordsInBucket * kBucketsInPart;
  memcpy(copy, sound.part(index), 4 * words);
  if (damage != Damage::kFlipped) {
    for (size_t bucket = 0; bucket < words; bucket += wordsInBucket) {
      damageNumber(copy + bucket + damagedPlace * kWordsInNumber);
    }
  } else if (damagedPlace / words == index) {
    copy[damagedPlace % words] ^= 1U << damagedPlace % 32;
  }
  return copy;
}
#endif

FlashAddress part(uint8_t index) {
#ifndef __AVR__
  if (damage > Damage::kReordered) {
    return damagedCopy(index);
  }
#endif
  return sound.part(static_cast<uint8_t>(damage == Damage::kReordered ? index ^ 1 : index));
}

}  // namespace

void setDamage(Damage kind, uint32_t place) {
  damage = kind;
  damagedPlace = place;
}

csprop::AqTable damageable(const csprop::AqTable& table) {
  sound = table;
  return {part, table.owner, table.receiver, table.checksum};
}
