#pragma once

#include <array>
#include <span>
#include <vector>

#include "tests/bench/workload.hpp"

namespace truearc {

/// The contest with a studio's own loop: a workload's rifle rounds, which each side fires in the
/// same order, as each tick begins.
struct Rounds {
  struct Aim {
    std::array<float, 3> from;
    std::array<float, 3> direction;  ///< Of unit length.
  };
  /// A side takes on its rounds over one lifetime, so that they do not all expire together.
  static constexpr std::size_t kRampTicks = 180;

  Rounds(const Workload& workload, std::size_t count)
      : rules(workload.game.rules), mesh(workload.game.world.mesh()), live(count) {
    const auto floats_of = [](const Vec3& v) {
      return std::array{static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
    };
    for (const Launch& launch : workload.launches[0])
      aims.push_back({floats_of(launch.from), floats_of(normalized(launch.direction))});
  }

  [[nodiscard]] const Weapon& weapon() const { return rules.weapons[0]; }
  [[nodiscard]] std::size_t live_after(std::size_t ticks) const {
    return live * std::min(ticks, kRampTicks) / kRampTicks;
  }

  const Rules& rules;
  const Mesh& mesh;
  std::size_t live;
  std::vector<Aim> aims;
};

}  // namespace truearc
