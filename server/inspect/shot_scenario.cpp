#include <algorithm>
#include <cmath>

#include "server/inspect/shot_report.hpp"
#include "server/inspect/shot_timeline.hpp"

namespace truearc {
namespace {

/// The switches that take a world from how a match begins to just these objects being absent.
std::vector<ObjectSwitch> first_switches(const World& world, const std::set<ObjectId>& absent) {
  std::vector<ObjectSwitch> switches;
  for (std::size_t index = 0; index < world.mesh().objects.size(); ++index) {
    const auto whole = id_at<ObjectId>(index);
    const bool is_absent = absent.contains(whole);
    if (is_absent != std::ranges::binary_search(world.mesh().absent, whole)) {
      switches.push_back({whole, !is_absent, 1});
    }
    for (const ObjectId piece : world.objects().pieces_of(whole)) {
      if (absent.contains(piece) != is_absent) switches.push_back({piece, is_absent, 1});
    }
  }
  return switches;
}

std::vector<ObjectSwitch> switches_of(const Game& game, const ShotFacts& facts) {
  std::set<ObjectId> absent = facts.absent;
  std::vector<ObjectSwitch> later;
  for (const auto& [object, is_present, time] : facts.changes) {
    const double ticks = (time - to_seconds(facts.fired.shot.time)) * game.tick_rate;
    if (ticks > 0) {
      later.push_back({object, is_present, static_cast<std::int64_t>(std::ceil(ticks)) + 1});
    } else if (is_present) {
      absent.erase(object);
    } else {
      absent.insert(object);
    }
  }
  std::vector<ObjectSwitch> switches = first_switches(game.world, absent);
  switches.insert(switches.end(), later.begin(), later.end());
  return switches;
}

}  // namespace

Scenario to_scenario(const Game& game, const ShotFacts& facts) {
  const Shot& shot = facts.fired.shot;
  return {{{ShotId{0}, shot.shooter, shot.launch, {}, shot.seed, shot.team}},
          targets_by_age(game, facts),
          switches_of(game, facts),
          moves_by_age(game, facts)};
}

}  // namespace truearc
