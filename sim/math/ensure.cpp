#include "sim/math/ensure.hpp"

#include <cstdio>
#include <cstdlib>

namespace truearc {

void abort_on_broken(const char* invariant) {
  std::fprintf(stderr, "TrueArc: broken invariant: %s\n", invariant);
  std::abort();
}

}  // namespace truearc
