#pragma once

#include <cstdint>

namespace truearc::visibility {

/// Work is counted and never timed, so that one seed reproduces a run. A unit is about a
/// nanosecond.
using Work = std::int64_t;

}  // namespace truearc::visibility
