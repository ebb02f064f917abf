#include "sim/match/scenario.hpp"

#include <algorithm>
#include <map>
#include <set>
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
  std::vector<Order> orders = scenario.orders;
  std::ranges::stable_sort(orders, {}, &Order::time);
  auto next_order = orders.begin();
  std::multimap<std::int64_t, TargetId> removals;
  for (const auto& [target, tick] : scenario.removals) removals.emplace(tick, target);
  const std::set resets(scenario.resets.begin(), scenario.resets.end());
  EventLog events;
  for (auto next = shots.begin(); next != shots.end() || match.projectiles() > 0;) {
    for (; next != shots.end() && next->time <= match.next_tick_end(); ++next) {
      commands.shots.push_back(*next);
    }
    for (; next_order != orders.end() && next_order->time <= match.next_tick_end(); ++next_order)
      commands.orders.push_back(*next_order);
    for (auto [gone, end] = removals.equal_range(match.tick() + 1); gone != end; ++gone)
      commands.states.push_back({gone->second, TargetState::kDead});
    if (resets.contains(match.tick() + 1)) {
      commands.reset = std::ranges::upper_bound(commands.shots, match.now(), {}, &Shot::time) -
                       commands.shots.begin();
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
