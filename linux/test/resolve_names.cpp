// Resolves names through the C library, for the tests and the benchmark.
#include <arpa/inet.h>
#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <netdb.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

namespace {

constexpr int kThreads = 8;
constexpr int kRounds = 3;

char** names;
size_t entropyDrawn;
time_t clockError;
thread_local bool cancelsAtClock;

// A set of addresses, as their count and the sum of their bytes, or else the error.
struct Outcome {
  void add(const void* address, size_t size) {
    count++;
    for (size_t i = 0; i < size; i++) {
      sum += static_cast<const unsigned char*>(address)[i];
    }
  }

  int count;
  int sum;
  const char* error;
};

Outcome byAddressInfo(const char* name, int family) {
  addrinfo hints = {};
  hints.ai_family = family;
  hints.ai_socktype = SOCK_STREAM;
  addrinfo* list = nullptr;
  const int error = getaddrinfo(name, nullptr, &hints, &list);
  if (error != 0) {
    return {0, 0, error == EAI_AGAIN ? "failed" : "absent"};
  }
  Outcome outcome = {0, 0, "found"};
  for (const addrinfo* each = list; each != nullptr; each = each->ai_next) {
    if (each->ai_family == AF_INET) {
      outcome.add(&reinterpret_cast<sockaddr_in*>(each->ai_addr)->sin_addr, 4);
    } else {
      outcome.add(&reinterpret_cast<sockaddr_in6*>(each->ai_addr)->sin6_addr, 16);
    }
  }
  freeaddrinfo(list);
  return outcome;
}

Outcome addressesOf(const hostent& entry) {
  Outcome outcome = {0, 0, "found"};
  for (size_t i = 0; entry.h_addr_list[i] != nullptr; i++) {
    outcome.add(entry.h_addr_list[i], 4);
  }
  return outcome;
}

// ThreadSanitizer does not look inside getaddrinfo, but it does here. The buffer starts too small,
// and at an odd address.
Outcome byHostEntry(const char* name) {
  hostent entry = {};
  hostent* found = nullptr;
  int error = 0;
  Outcome outcome = {0, 0, nullptr};
  for (size_t size = 64; outcome.error == nullptr; size *= 2) {
    char* buffer = static_cast<char*>(malloc(1 + size));
    if (gethostbyname_r(name, &entry, buffer + 1, size, &found, &error) != ERANGE) {
      outcome.error = error == TRY_AGAIN ? "failed" : "absent";
    }
    if (found != nullptr) {
      outcome = addressesOf(*found);
    }
    free(buffer);
  }
  return outcome;
}

void print(const char* name, Outcome outcome) {
  dprintf(STDOUT_FILENO, "%s %s %d %d\n", name, outcome.error, outcome.count, outcome.sum);
}

void* resolveAll(void* /*unused*/) {
  for (int round = 0; round < kRounds; round++) {
    for (char** name = names; *name != nullptr; name++) {
      print(*name, round == 1 ? byAddressInfo(*name, AF_INET) : byHostEntry(*name));
    }
  }
  return nullptr;
}

// It calls the module itself, since another thread may have held a lock of glibc's resolver.
bool resolveInChild() {
  using EntryPoint = int (*)(const char*, hostent*, char*, size_t, int*, int*);
  const auto resolve = reinterpret_cast<EntryPoint>(
      dlsym(dlopen("libnss_csprop.so.2", RTLD_NOW), "_nss_csprop_gethostbyname_r"));
  const pid_t child = fork();
  if (child == 0) {
    hostent entry = {};
    char buffer[1024];
    int errors[2] = {};
    Outcome outcome = {0, 0, "failed"};
    if (resolve(*names, &entry, buffer, sizeof buffer, errors, errors + 1) == 1) {
      outcome = addressesOf(entry);
    }
    print(*names, outcome);
    _exit(0);
  }
  int status = 1;
  return waitpid(child, &status, 0) == child && status == 0;
}

// Threads resolve every name, and if asked, children resolve the first meanwhile.
int inThreads(bool forks) {
  print(*names, byHostEntry(*names));
  pthread_t threads[kThreads];
  bool holds = true;
  for (pthread_t& thread : threads) {
    holds = pthread_create(&thread, nullptr, resolveAll, nullptr) == 0 && holds;
  }
  for (const pthread_t thread : threads) {
    holds = (!forks || resolveInChild()) && pthread_join(thread, nullptr) == 0 && holds;
  }
  return holds ? 0 : 1;
}

struct Job {
  const char* name;
  Outcome outcome;
};

void* resolveBoth(void* given) {
  Job& job = *static_cast<Job*>(given);
  job.outcome = byAddressInfo(job.name, AF_UNSPEC);
  return nullptr;
}

// The module reads the clock in the middle of a lookup.
void* resolveCancelled(void* given) {
  Job& job = *static_cast<Job*>(given);
  cancelsAtClock = true;
  const Outcome outcome = byHostEntry(job.name);
  job.outcome = outcome;
  pthread_testcancel();
  job.outcome.error = "uncancelled";
  return nullptr;
}

// With a size of 0, the stack is the usual one.
Outcome inThread(void* (*work)(void*), const char* name, size_t stackSize) {
  Job job = {name, {0, 0, "unfinished"}};
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_t thread = {};
  if ((stackSize == 0 || pthread_attr_setstacksize(&attributes, stackSize) == 0) &&
      pthread_create(&thread, &attributes, work, &job) == 0) {
    pthread_join(thread, nullptr);
  }
  pthread_attr_destroy(&attributes);
  return job.outcome;
}

// Answers each line of the input, which is a family (4, 6 or 0) and a name. The line "fork" leaves
// the rest to a child, up to "exit". "entropy" prints how much was drawn since it last did.
// In place of a family, "s" takes a thread with the smallest stack, and "c" one that is cancelled.
// "t" and a number puts the clock ahead by so many seconds.
int byLine() {
  char line[512];
  static_cast<void>(setvbuf(stdout, nullptr, _IOLBF, 0));
  while (fgets(line, sizeof line, stdin) != nullptr && strcmp(line, "exit\n") != 0) {
    line[strcspn(line, "\n")] = '\0';
    const int ifNotIpv4 = line[0] == '6' ? AF_INET6 : AF_UNSPEC;
    if (strcmp(line, "fork") == 0) {
      int status = 0;
      const pid_t child = fork();
      printf("%s\n",
             child == 0 || waitpid(child, &status, 0) < 0 || status != 0 ? "child" : "parent");
    } else if (strcmp(line, "entropy") == 0) {
      printf("%zu\n", __atomic_exchange_n(&entropyDrawn, 0, __ATOMIC_RELAXED));
    } else if (line[0] == 't') {
      clockError = static_cast<time_t>(strtoll(line + 2, nullptr, 10));
      printf("set\n");
    } else if (line[0] == 's') {
      print(line + 2, inThread(resolveBoth, line + 2, static_cast<size_t>(PTHREAD_STACK_MIN)));
    } else if (line[0] == 'c') {
      print(line + 2, inThread(resolveCancelled, line + 2, 0));
    } else {
      print(line + 2, byAddressInfo(line + 2, line[0] == '4' ? AF_INET : ifNotIpv4));
    }
  }
  return 0;
}

}  // namespace

// ThreadSanitizer cannot see the C library's own locks.
// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
extern "C" __attribute__((visibility("default"))) const char* __tsan_default_suppressions() {
  return "called_from_lib:libc.so.6";
}

// Takes the place of the C library's, for the module too. With NO_ENTROPY set it is as early in a
// boot. NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" __attribute__((visibility("default"))) ssize_t getrandom(void* out, size_t size,
                                                                    unsigned flags) {
  __atomic_add_fetch(&entropyDrawn, size, __ATOMIC_RELAXED);
  return getenv("NO_ENTROPY") != nullptr ? -1 : syscall(SYS_getrandom, out, size, flags);
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" __attribute__((visibility("default"))) time_t time(time_t* out) noexcept {
  if (cancelsAtClock) {
    pthread_cancel(pthread_self());
  }
  timespec now = {};
  clock_gettime(CLOCK_REALTIME, &now);
  now.tv_sec += clockError;
  if (out != nullptr) {
    *out = now.tv_sec;
  }
  return now.tv_sec;
}

// With no arguments it reads lines. Otherwise it takes "threads" or "forks", and then names.
int main(int count, char** words) {
  names = words + 2;
  return count < 3 ? byLine() : inThreads(strcmp(words[1], "forks") == 0);
}
