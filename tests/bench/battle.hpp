#pragma once

#include <array>
#include <cstdint>
#include <memory>

#include "sim/match/match.hpp"
#include "sim/math/random.hpp"
#include "sim/world/sweeper.hpp"
#include "tests/bench/run.hpp"
#include "tests/bench/workload.hpp"

namespace truearc {

/// Keeps a match at a steady count of each weapon's projectiles, through its C++ interface.
class Battle final : public Contestant {
 public:
  /// Plays on for a second, until the buffers have grown.
  Battle(const Workload& workload, std::size_t live, std::unique_ptr<Sweeper> sweeper = nullptr);

  std::uint64_t tick() override;
  /// Frees the event log, which is the game's memory and not the match's.
  void drop_events() { events_ = EventLog(); }

 private:
  void fire(WeaponId weapon, Instant time);
  [[nodiscard]] Keyframe next_pose(std::size_t target) const;

  const Workload& workload_;
  Match match_;
  std::size_t targets_ = 0;
  Random random_{1};
  std::array<std::size_t, 2> next_launch_{};
  EventLog events_;
};

}  // namespace truearc
