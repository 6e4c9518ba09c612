// The three calls of ArduinoECCX08 that the examples use, for a chip that has not been locked.
#pragma once

#include <Arduino.h>

class ECCX08Class {
 public:
  int begin();
  int locked() const { return isLocked_; }
  int random(uint8_t data[], size_t length) const;

 private:
  int isLocked_ = 0;
  int hasBegun_ = 0;
};

extern ECCX08Class ECCX08;
