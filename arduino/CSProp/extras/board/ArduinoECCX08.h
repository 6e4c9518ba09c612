// The three calls of ArduinoECCX08 that the examples use. The emulator can lock the chip.
#pragma once

#include <Arduino.h>

RESERVE_RAM(chipRam, 1340);

class ECCX08Class {
 public:
  int begin();
  int locked() const { return isLocked_; }
  int random(uint8_t data[], size_t length);

 private:
  int isLocked_ = 0;  // First, where scripts/m0/sketch.py sets it.
  uint32_t state_ = 1;
  int hasBegun_ = 0;
};

extern ECCX08Class ECCX08;
