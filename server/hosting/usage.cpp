#include "server/hosting/usage.hpp"

#include <ctime>
#include <fstream>

#ifdef _WIN32
#include <windows.h>
// It must follow windows.h.
#include <psapi.h>
#else
#include <malloc.h>
#include <unistd.h>
#endif

namespace truearc {

Usage process_usage() {
  timespec time{};
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
  const double seconds =
      static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
#ifdef _WIN32
  PROCESS_MEMORY_COUNTERS memory{};
  K32GetProcessMemoryInfo(GetCurrentProcess(), &memory, sizeof memory);
  return {seconds, static_cast<std::int64_t>(memory.WorkingSetSize)};
#else
  std::int64_t pages = 0;
  std::int64_t resident_pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> resident_pages;
  return {seconds, resident_pages * sysconf(_SC_PAGESIZE)};
#endif
}

void release_free_memory() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

}  // namespace truearc
