#pragma once

#include "tests/bench/rounds.hpp"
#include "tests/bench/run.hpp"

namespace truearc {

/// TrueArc as a game uses it: through the shared library's C API, with shots fired in batches,
/// launch events muted, and every other event read. The rounds must outlive it.
Side api_loop(const Rounds& rounds);

}  // namespace truearc
