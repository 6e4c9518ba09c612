#include "progress.h"

namespace csprop {
namespace {

void (*listener)() = nullptr;

}  // namespace

void onProgress(void (*callback)()) { listener = callback; }

void detail::reportProgress() {
  if (listener != nullptr) {
    listener();
  }
}

}  // namespace csprop
