#pragma once

#include <cstddef>

#if defined(__SANITIZE_ADDRESS__)
#define TRUEARC_HAS_ASAN
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define TRUEARC_HAS_ASAN
#endif
#endif

namespace truearc {

/// How often the calling thread has asked `operator new` for memory. Under AddressSanitizer, calls
/// of `malloc` count too. Subtract two readings to count what happened between them.
std::size_t allocations_so_far();

}  // namespace truearc
