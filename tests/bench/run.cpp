#include "tests/bench/run.hpp"

#include <numeric>

#include "sim/match/match.hpp"
#include "sim/math/random.hpp"

namespace truearc {
namespace {

constexpr int kWarmTicks = 60;
// The sides take short turns, so that a slow spell of the machine falls on both.
constexpr int kTurns = 8;
constexpr int kTicksPerTurn = 6;

/// Keeps a match at a steady count of each weapon's projectiles, through its public interface.
class Battle {
 public:
  Battle(const Workload& workload, std::size_t live, std::unique_ptr<Sweeper> sweeper)
      : workload_(workload), match_(workload.game, {.max_projectiles = live}, std::move(sweeper)) {
    // The first shots were fired over the past lifetime, so that they do not all expire together.
    for (std::size_t shot = 0; shot < live; ++shot) {
      const auto weapon = id_at<WeaponId>(shot % 5 == 0 ? 1 : 0);
      fire(weapon, -from_seconds(random_.unit() * workload.game.rules.weapon(weapon).lifetime));
    }
  }

  /// Runs a tick, replaces what ended, and returns the number of hits.
  std::uint64_t tick() {
    events_.clear();
    match_.step(events_);
    const Instant now = match_.now();
    const auto period = static_cast<std::uint64_t>((match_.next_tick_end() - now).count());
    std::uint64_t hits = 0;
    for (const Event& event : events_) {
      if (!event.is_ending()) continue;
      hits += event.kind == EventKind::kStop ? 1 : 0;
      fire(event.tag.weapon, now + Duration{(random_.next() >> 32U) * period >> 32U});
    }
    return hits;
  }

 private:
  void fire(WeaponId weapon, Instant time) {
    const std::vector<Launch>& launches = workload_.launches[raw(weapon)];
    std::size_t& next = next_launch_[raw(weapon)];
    ensure(match_.fire({{}, {}, launches[next], time}) == FireResult::kFired, "a shot is taken");
    if (++next == launches.size()) next = 0;
  }

  const Workload& workload_;
  Match match_;
  Random random_{1};
  std::array<std::size_t, 2> next_launch_{};
  EventLog events_;
};

/// One side's quickest time for each tick.
class Stopwatch {
 public:
  void time_turn(Battle& battle, int turn) {
    using Clock = std::chrono::steady_clock;
    if (turn == 0) hits_ = 0;
    battle.tick();  // Wins back the caches from the other side.
    for (int tick = turn * kTicksPerTurn; tick < (turn + 1) * kTicksPerTurn; ++tick) {
      const Clock::time_point start = Clock::now();
      hits_ += battle.tick();
      quickest_[tick] = std::min(quickest_[tick], to_seconds(Clock::now() - start));
    }
  }

  [[nodiscard]] Score score(std::size_t live) const {
    const double seconds = std::reduce(quickest_.begin(), quickest_.end());
    return {seconds * 1e9 / static_cast<double>(quickest_.size() * live), hits_};
  }

 private:
  std::vector<double> quickest_ = std::vector(std::size_t{kTurns} * kTicksPerTurn, kInfinity);
  std::uint64_t hits_ = 0;
};

}  // namespace

Scores race(const Workload& workload, const EmbreeScene& peer, const RunOptions& options) {
  Stopwatch our_watch;
  Stopwatch peer_watch;
  for (int repeat = 0; repeat < options.repeats; ++repeat) {
    Battle ours(workload, options.live, nullptr);
    Battle theirs(workload, options.live, peer.make_sweeper());
    for (int tick = 0; tick < kWarmTicks; ++tick) {
      ours.tick();
      theirs.tick();
    }
    for (int turn = 0; turn < kTurns; ++turn) {
      our_watch.time_turn(ours, turn);
      peer_watch.time_turn(theirs, turn);
    }
  }
  return {our_watch.score(options.live), peer_watch.score(options.live)};
}

}  // namespace truearc
