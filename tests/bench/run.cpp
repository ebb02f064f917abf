#include "tests/bench/run.hpp"

#include <ctime>
#include <numeric>

#include "sim/math/types.hpp"

namespace truearc {
namespace {

// The sides take short turns, so that a slow spell of the machine falls on all.
constexpr int kTurns = 8;
constexpr int kTicksPerTurn = 6;

/// One side's quickest time for each tick.
class Stopwatch {
 public:
  void time_turn(Contestant& contestant, int turn) {
    if (turn == 0) hits_ = 0;
    contestant.tick();  // Wins back the caches from the other sides.
    for (int tick = turn * kTicksPerTurn; tick < (turn + 1) * kTicksPerTurn; ++tick) {
      quickest_[tick] = std::min(quickest_[tick], seconds_for([&] { hits_ += contestant.tick(); }));
    }
  }

  [[nodiscard]] Score score(std::size_t live) const {
    const double seconds = std::reduce(quickest_.begin(), quickest_.end());
    return {seconds * 1e9 / static_cast<double>(quickest_.size() * live),
            std::ranges::max(quickest_) * 1e3, hits_};
  }

 private:
  std::vector<double> quickest_ = std::vector(std::size_t{kTurns} * kTicksPerTurn, kInfinity);
  std::uint64_t hits_ = 0;
};

}  // namespace

double thread_seconds() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) / 1e9;
}

std::vector<Score> race(std::span<const Side> sides, int repeats) {
  std::vector<Stopwatch> watches(sides.size());
  for (int repeat = 0; repeat < repeats; ++repeat) {
    std::vector<std::unique_ptr<Contestant>> contestants;
    for (const Side& side : sides) contestants.push_back(side.start());
    for (int turn = 0; turn < kTurns; ++turn) {
      for (std::size_t i = 0; i < sides.size(); ++i) watches[i].time_turn(*contestants[i], turn);
    }
  }
  std::vector<Score> scores(sides.size());
  for (std::size_t i = 0; i < sides.size(); ++i) scores[i] = watches[i].score(sides[i].live);
  return scores;
}

}  // namespace truearc
