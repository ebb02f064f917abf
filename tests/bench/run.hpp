#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

namespace truearc {

/// Something that keeps a steady number of projectiles in flight.
class Contestant {
 public:
  virtual ~Contestant() = default;

  /// Runs a tick, replaces what has ended, and returns how many stopped at a face.
  virtual std::uint64_t tick() = 0;
};

struct Side {
  std::function<std::unique_ptr<Contestant>()> start;  ///< Gives one that is already steady.
  std::size_t live;
};

struct Score {
  double nanoseconds;    ///< For each projectile and tick.
  double worst_tick_ms;  ///< The slowest tick, at its quickest.
  std::uint64_t hits;    ///< Within the timed ticks of one repeat.
};

/// Plays the sides in turns, and returns a score for each. Every repeat does the same work, and
/// each tick counts at its quickest.
std::vector<Score> race(std::span<const Side> sides, int repeats);

/// The processor time of this thread, which leaves out the turns of other programs.
double thread_seconds();

template <typename Work>
double seconds_for(Work work) {
  const double start = thread_seconds();
  work();
  return thread_seconds() - start;
}

/// Whether two counts of hits are within 1% of each other.
inline bool do_agree(std::uint64_t a, std::uint64_t b) {
  return (std::max(a, b) - std::min(a, b)) * 100 <= std::max(a, b);
}

}  // namespace truearc
