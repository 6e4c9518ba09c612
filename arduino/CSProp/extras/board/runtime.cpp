// What C++ asks of a runtime. A board never exits, so no static object is ever destroyed.
// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
extern "C" {
void* __dso_handle = nullptr;

int __aeabi_atexit(void* /*object*/, void (* /*destructor*/)(void*), void* /*library*/) {
  return 0;
}

void __cxa_pure_virtual() { __builtin_trap(); }
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
