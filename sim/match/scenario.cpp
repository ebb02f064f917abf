#include "sim/match/scenario.hpp"

#include <algorithm>
#include <utility>

namespace truearc {

void play(const Game& game, const Scenario& scenario, int tick_rate, const TickListener& listener) {
  const auto order = [&](const Event& event) {
    const Shot& shot = scenario.shots.at(raw(event.tag.shot));
    return std::pair(to_seconds(shot.time) + event.motion.age, shot.id);
  };
  std::vector<Shot> shots = scenario.shots;
  std::ranges::stable_sort(shots, {}, &Shot::time);

  Match match(game, {.tick_rate = tick_rate, .max_projectiles = kMaxScenarioShots});
  EventLog events;
  for (auto next = shots.begin(); next != shots.end() || match.projectiles() > 0;) {
    for (; next != shots.end() && next->time <= match.next_tick_end(); ++next) {
      ensure(match.fire(*next) == FireResult::kFired, "a scenario's shots are valid");
    }
    events.clear();
    match.step(events);
    if (events.empty()) continue;
    std::ranges::stable_sort(events, {}, order);
    listener(match.tick(), events);
  }
}

}  // namespace truearc
