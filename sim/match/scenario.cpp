#include "sim/match/scenario.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

namespace truearc {

PlayReport play(const Game& game, const Scenario& scenario, int tick_rate,
                const TickListener& listener, std::unique_ptr<Sweeper> sweeper) {
  const auto order = [&](const Event& event) {
    const Shot& shot = scenario.shots.at(raw(event.tag.shot));
    return std::tuple(to_seconds(shot.time) + event.motion.age, shot.id, event.tag.pellet);
  };
  std::vector<Shot> shots = scenario.shots;
  std::ranges::stable_sort(shots, {}, &Shot::time);

  Match match(game, {.tick_rate = tick_rate, .max_projectiles = SIZE_MAX}, std::move(sweeper));
  TickCommands commands{
      .targets = scenario.targets, .switches = scenario.switches, .moves = scenario.moves};
  EventLog events;
  for (auto next = shots.begin(); next != shots.end() || match.projectiles() > 0;) {
    for (; next != shots.end() && next->time <= match.next_tick_end(); ++next) {
      commands.shots.push_back(*next);
    }
    ensure(!apply_commands(commands, match), "a scenario is valid");
    commands.clear();
    events.clear();
    match.step(events);
    if (events.empty()) continue;
    std::ranges::stable_sort(events, {}, order);
    listener(match.tick(), events);
  }
  return {match.imbalances(), match.limits_reached()};
}

}  // namespace truearc
