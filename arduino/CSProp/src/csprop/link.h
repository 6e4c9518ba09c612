#pragma once

#include "bytes.h"

namespace csprop {

// A byte stream to a gateway. ClientLink, in CSPropClient.h, makes one of any Arduino Client.
// It need not be private or authentic, since nothing that arrives is trusted.
class Link {
 public:
  // Starts an exchange: connects if need be, and starts the time limit for all that follows.
  // Returns false if there is no connection.
  virtual bool begin() = 0;

  // Each moves all of the bytes, or returns false. A read must give up at the time limit, since the
  // library has none of its own.
  virtual bool write(Bytes bytes) = 0;
  virtual bool read(Buffer bytes) = 0;

  // Drops the connection, which is out of step after a failure.
  virtual void abort() = 0;

 protected:
  ~Link() = default;
};

}  // namespace csprop
