// The entry points that glibc calls for `hosts: csprop`.
#include <errno.h>
#include <netdb.h>
#include <nss.h>
#include <string.h>

#include "hosts.h"
#include "pool.h"

namespace {

using csprop::os::addressSize;
using csprop::os::Finding;
using csprop::os::Host;

// One call: its lookup, and the caller's buffer and error codes.
class Call {
 public:
  Call(char* buffer, size_t size, int* error, int* hostError, int32_t* ttl)
      : next_(buffer), left_(size), error_(error), hostError_(hostError), ttl_(ttl) {}

  // A failure is never NSS_STATUS_UNAVAIL, after which nsswitch.conf usually lets another source
  // answer. `find` looks the host up, and `write` tells whether it fitted the buffer.
  template <typename Find, typename Write>
  nss_status run(Find find, Write write) {
    const int before = errno;
    Finding finding = Finding::kFailed;
    bool isWritten = false;
    {
      const csprop::os::Loan loan;
      finding = loan.resolver() == nullptr ? Finding::kFailed : find(*loan.resolver(), loan.host());
      isWritten = finding == Finding::kFound && write(loan.host());
      if (isWritten && ttl_ != nullptr) {
        *ttl_ = static_cast<int32_t>(loan.host().ttl);
      }
    }
    errno = before;
    if (finding == Finding::kFailed) {
      return fail(NSS_STATUS_TRYAGAIN, EAGAIN, TRY_AGAIN);
    }
    if (finding != Finding::kFound) {
      return fail(NSS_STATUS_NOTFOUND, ENOENT,
                  finding == Finding::kNoName ? HOST_NOT_FOUND : NO_DATA);
    }
    if (!isWritten) {
      return fail(NSS_STATUS_TRYAGAIN, ERANGE, NETDB_INTERNAL);
    }
    *hostError_ = NETDB_SUCCESS;
    return NSS_STATUS_SUCCESS;
  }

  nss_status refuseFamily() { return fail(NSS_STATUS_NOTFOUND, EAFNOSUPPORT, NO_DATA); }

  bool writeEntry(const Host& host, hostent& out) {
    const int family = host.addresses[0].family;
    char** names = take<char*>(host.nameCount + 1);
    char** addresses = take<char*>(host.addressCount + 1);
    auto* bytes = take<in6_addr>(host.addressCount);
    if (names == nullptr || addresses == nullptr || bytes == nullptr) {
      return false;
    }
    for (size_t i = 0; i < host.nameCount; i++) {
      names[i] = copy(host.names[i]);
      if (names[i] == nullptr) {
        return false;
      }
    }
    for (size_t i = 0; i < host.addressCount; i++) {
      addresses[i] = static_cast<char*>(memcpy(bytes + i, host.addresses[i].bytes, sizeof *bytes));
    }
    names[host.nameCount] = nullptr;
    addresses[host.addressCount] = nullptr;
    out = {names[0], names + 1, family, static_cast<int>(addressSize(family)), addresses};
    return true;
  }

  // The caller may bring the first tuple.
  bool writeTuples(const Host& host, gaih_addrtuple*& out) {
    auto* tuples = take<gaih_addrtuple>(host.addressCount);
    char* name = copy(host.names[0]);
    if (tuples == nullptr || name == nullptr) {
      return false;
    }
    for (size_t i = 0; i < host.addressCount; i++) {
      gaih_addrtuple* next = i + 1 < host.addressCount ? tuples + i + 1 : nullptr;
      tuples[i] = {next, name, host.addresses[i].family, {}, 0};
      memcpy(tuples[i].addr, host.addresses[i].bytes, sizeof tuples[i].addr);
    }
    if (out != nullptr) {
      *out = *tuples;
    } else {
      out = tuples;
    }
    return true;
  }

 private:
  nss_status fail(nss_status status, int error, int hostError) {
    *error_ = error;
    *hostError_ = hostError;
    return status;
  }

  // Gives null if the buffer has no room.
  template <typename T>
  T* take(size_t count) {
    const size_t skipped = -reinterpret_cast<uintptr_t>(next_) % alignof(T);
    const size_t size = skipped + count * sizeof(T);
    if (size > left_) {
      return nullptr;
    }
    char* start = next_ + skipped;
    next_ += size;
    left_ -= size;
    return reinterpret_cast<T*>(start);
  }

  char* copy(const char* text) {
    char* room = take<char>(strlen(text) + 1);
    return room == nullptr ? nullptr : static_cast<char*>(memcpy(room, text, strlen(text) + 1));
  }

  char* next_;
  size_t left_;
  int* error_;
  int* hostError_;
  int32_t* ttl_;
};

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): glibc chose the names.
#pragma GCC visibility push(default)
extern "C" {

nss_status _nss_csprop_gethostbyname4_r(const char* name, gaih_addrtuple** out, char* buffer,
                                        size_t size, int* error, int* hostError, int32_t* ttl) {
  Call call(buffer, size, error, hostError, ttl);
  return call.run(
      [&](auto& resolver, Host& host) { return findByName(resolver, name, AF_UNSPEC, host); },
      [&](const Host& host) { return call.writeTuples(host, *out); });
}

nss_status _nss_csprop_gethostbyname3_r(const char* name, int family, hostent* out, char* buffer,
                                        size_t size, int* error, int* hostError, int32_t* ttl,
                                        char** canonical) {
  Call call(buffer, size, error, hostError, ttl);
  if (family != AF_INET && family != AF_INET6) {
    return call.refuseFamily();
  }
  const nss_status status =
      call.run([&](auto& resolver, Host& host) { return findByName(resolver, name, family, host); },
               [&](const Host& host) { return call.writeEntry(host, *out); });
  if (status == NSS_STATUS_SUCCESS && canonical != nullptr) {
    *canonical = out->h_name;
  }
  return status;
}

nss_status _nss_csprop_gethostbyname2_r(const char* name, int family, hostent* out, char* buffer,
                                        size_t size, int* error, int* hostError) {
  return _nss_csprop_gethostbyname3_r(name, family, out, buffer, size, error, hostError, nullptr,
                                      nullptr);
}

nss_status _nss_csprop_gethostbyname_r(const char* name, hostent* out, char* buffer, size_t size,
                                       int* error, int* hostError) {
  return _nss_csprop_gethostbyname2_r(name, AF_INET, out, buffer, size, error, hostError);
}

nss_status _nss_csprop_gethostbyaddr2_r(const void* bytes, socklen_t length, int family,
                                        hostent* out, char* buffer, size_t size, int* error,
                                        int* hostError, int32_t* ttl) {
  Call call(buffer, size, error, hostError, ttl);
  if ((family != AF_INET && family != AF_INET6) || length < addressSize(family)) {
    return call.refuseFamily();
  }
  Host::Address address = {family, {}};
  memcpy(address.bytes, bytes, addressSize(family));
  return call.run(
      [&](auto& resolver, Host& host) { return findByAddress(resolver, address, host); },
      [&](const Host& host) { return call.writeEntry(host, *out); });
}

nss_status _nss_csprop_gethostbyaddr_r(const void* bytes, socklen_t length, int family,
                                       hostent* out, char* buffer, size_t size, int* error,
                                       int* hostError) {
  return _nss_csprop_gethostbyaddr2_r(bytes, length, family, out, buffer, size, error, hostError,
                                      nullptr);
}
}
#pragma GCC visibility pop
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
