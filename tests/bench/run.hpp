#pragma once

#include <cstddef>
#include <cstdint>

#include "tests/bench/embree_sweeper.hpp"
#include "tests/bench/workload.hpp"

namespace truearc {

struct RunOptions {
  std::size_t live = 100'000;
  int repeats = 3;
};

struct Score {
  double nanoseconds;  ///< For each projectile and tick.
  std::uint64_t hits;  ///< Within the timed ticks of one repeat.
};

struct Scores {
  Score ours;
  Score peer;
};

/// Plays a workload through two matches, one on our tree and one on the peer's. Every repeat does
/// the same work, and each tick counts at its quickest.
Scores race(const Workload& workload, const EmbreeScene& peer, const RunOptions& options);

}  // namespace truearc
