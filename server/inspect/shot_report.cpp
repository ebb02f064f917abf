#include "server/inspect/shot_report.hpp"

#include <algorithm>
#include <utility>

#include "server/inspect/shot_timeline.hpp"
#include "sim/flight/burst.hpp"
#include "sim/flight/motion.hpp"

namespace truearc {
namespace {

// The path is sampled at the flight's own steps, between which it is straight.
constexpr int kSampleRate = static_cast<int>(kStepsPerSecond);

void sort_by_pellet(EventLog& events) {
  std::ranges::stable_sort(events, {}, [](const Event& event) { return event.tag.pellet; });
}

/// Gives a match the scenario's removals and resets for its next tick, if that begins one of the
/// game's own.
void interrupt(const Scenario& scenario, int game_rate, int rate, Match& match) {
  if (match.tick() * game_rate % rate != 0) return;
  const std::int64_t next = match.tick() * game_rate / rate + 1;
  for (const auto& [target, tick] : scenario.removals) {
    if (tick == next) match.remove_target(target);
  }
  if (scenario.shots.front().time <= match.now() && std::ranges::count(scenario.resets, next) > 0)
    match.expire_shots();
}

/// Flies the scenario, and fills in the paths. Returns its events.
EventLog fly(const Game& game, ShotReport& report, double horizon) {
  const Shot& shot = report.scenario.shots.front();
  const bool needs_game_ticks =
      !report.scenario.resets.empty() || !report.scenario.removals.empty();
  const int rate = needs_game_ticks
                       ? (kSampleRate + game.tick_rate - 1) / game.tick_rate * game.tick_rate
                       : kSampleRate;
  Match match(game, {.tick_rate = rate});
  TickCommands commands{.targets = report.scenario.targets,
                        .switches = report.scenario.switches,
                        .shots = {shot},
                        .moves = report.scenario.moves,
                        .orders = report.scenario.orders};
  for (ObjectSwitch& change : commands.switches) {
    change.tick = ((change.tick - 1) * rate + game.tick_rate - 1) / game.tick_rate + 1;
  }
  ensure(!apply_commands(commands, match), "an explained shot is valid");

  report.paths.assign(projectiles_of(game.rules, shot.launch.weapon), {});
  EventLog events;
  std::vector<ProjectileState> states;
  while (match.projectiles() > 0 && to_seconds(match.now() - shot.time) < horizon) {
    const std::size_t earlier = events.size();
    interrupt(report.scenario, game.tick_rate, rate, match);
    match.step(events);
    for (const Event& event : std::span(events).subspan(earlier)) {
      if (event.is_on_path()) report.paths[event.tag.pellet].push_back(event.motion);
    }
    match.sample(states);
    for (const auto& [tag, motion] : states) report.paths[tag.pellet].push_back(motion);
  }
  sort_by_pellet(events);
  return events;
}

/// The target that an event damaged or touched, or kNobody.
TargetId target_of(const Event& event) {
  return event.contact && event.contact->collider.is_target() ? event.contact->collider.target
                                                              : event.damage.target;
}

/// Drops from the scenario the targets that had no part in the report, and carried none that had.
void drop_bystanders(ShotReport& report) {
  std::vector<ScriptedTarget>& targets = report.scenario.targets;
  const Shot& shot = report.scenario.shots.front();
  std::set<TargetId> kept{shot.shooter, shot.launch.lock};
  for (const Approach& approach : report.approaches) kept.insert(approach.target);
  for (const TargetRemoval& removal : report.scenario.removals) kept.insert(removal.target);
  for (const Event& event : report.events) kept.insert(target_of(event));
  for (std::size_t known = 0; known < kept.size();) {
    known = kept.size();
    for (const ScriptedTarget& target : targets) {
      if (!kept.contains(target.id)) continue;
      for (const Keyframe& pose : target.poses) kept.insert(pose.seat.vehicle);
    }
  }
  std::erase_if(targets, [&](const ScriptedTarget& target) { return !kept.contains(target.id); });
}

void note_other_bodies(const Game& game, const ShotFacts& facts, ShotReport& report) {
  const std::vector<ScriptedTarget>& targets = report.scenario.targets;
  for (const Event& event : report.events) {
    const auto target = std::ranges::find(targets, target_of(event), &ScriptedTarget::id);
    if (target == targets.end()) continue;
    const Body* body = body_at_age(game, facts, target->id, event.motion.age);
    if (body != nullptr && body->name != target->body.name)
      report.other_bodies[{target->id, event.motion.age}] = body;
  }
}

/// The nearest that the paths come to a death's place, from an age on.
PassedDeath pass_of(const Death& death, std::span<const std::vector<Motion>> paths, double age) {
  PassedDeath nearest{death, kInfinity};
  for (const std::vector<Motion>& path : paths) {
    for (std::size_t i = 1; i < path.size(); ++i) {
      if (path[i].age < age) continue;
      const PathSegment segment{
          age > path[i - 1].age ? PathSegment{path[i - 1], path[i]}.at_age(age) : path[i - 1],
          path[i]};
      const Vec3& from = segment.from.position;
      const Vec3 point = nearest_on_segment(death.position, from, segment.to.position);
      const double gap = distance(point, death.position);
      if (gap >= nearest.distance) continue;
      const double share =
          point == from ? 0 : distance(from, point) / distance(from, segment.to.position);
      nearest = {death, gap, segment.age_at(share)};
    }
  }
  return nearest;
}

void note_deaths(const Game& game, const ShotFacts& facts, ShotReport& report) {
  const Shot& shot = facts.fired.shot;
  const Instant arrival = tick_end(facts.fired.tick - 1, game.tick_rate);
  for (const Death& death : facts.deaths) {
    if (death.target == shot.shooter) continue;
    const double age = death.time <= arrival ? 0 : to_seconds(death.time - shot.time);
    const PassedDeath pass = pass_of(death, report.paths, age);
    if (pass.distance <= kNearMiss && !has_returned(game, facts, death, pass.age))
      report.deaths.push_back(pass);
  }
  std::ranges::stable_sort(report.deaths, {}, &PassedDeath::distance);
  std::set<TargetId> seen;
  std::erase_if(report.deaths,
                [&](const PassedDeath& pass) { return !seen.insert(pass.death.target).second; });
}

/// The age at which the first reset that the shot was in the air for ended it.
std::optional<double> reset_age_of(const Game& game, const ShotReport& report) {
  for (const std::int64_t tick : report.scenario.resets) {
    const double age =
        to_seconds(tick_end(tick - 1, game.tick_rate) - report.scenario.shots.front().time);
    if (std::ranges::any_of(report.events,
                            [age](const Event& event) { return expires_at(event, age); }))
      return age;
  }
  return std::nullopt;
}

/// An event's impulse is what it took from the projectile, since the `enter` if there was one.
std::vector<Layer> layers_of(const EventLog& events, const Rules& rules) {
  std::vector<Layer> layers;
  const Event* entry = nullptr;
  const Event* launch = nullptr;
  for (const Event& event : events) {
    if (event.kind == EventKind::kEnter || event.kind == EventKind::kLaunch)
      entry = event.contact ? &event : nullptr;
    // A shot that starts in a medium leaves it, or stops in it, with no `enter`.
    const bool ends_matter =
        event.kind == EventKind::kExit || event.reason == StopReason::kEmbedded;
    if (event.kind == EventKind::kLaunch) launch = &event;
    if (entry == nullptr && ends_matter) entry = launch;
    const bool has_cost = event.kind != EventKind::kLaunch &&
                          (event.impulse != Vec3{} || event.kind == EventKind::kExit);
    if (!has_cost || (entry == nullptr && !event.contact)) continue;
    const Event& first = entry == nullptr ? event : *entry;
    const Vec3& velocity = event.motion.velocity;
    layers.push_back({event, (first.contact ? first : event).contact.value(),
                      distance(first.motion.position, event.motion.position),
                      length(velocity + event.impulse / rules.weapon(event.tag.weapon).mass),
                      length(velocity)});
    if (event.kind != EventKind::kBreak) entry = nullptr;
  }
  return layers;
}

void finish(const Game& game, ShotReport& report) {
  const Weapon& weapon = game.rules.weapon(report.scenario.shots.front().launch.weapon);
  report.has_ended = is_over(report.events);
  report.reset_age = reset_age_of(game, report);
  report.layers = layers_of(report.events, game.rules);
  const ApproachFinder finder(game, report.scenario, report.events, report.paths);
  report.approaches = finder.targets();
  report.movers = finder.movers();
  // What set off a fuse from further away is in no list.
  if (weapon.proximity <= kNearMiss) drop_bystanders(report);
}

}  // namespace

bool expires_at(const Event& event, double age) {
  return event.kind == EventKind::kExpire && std::abs(event.motion.age - age) < 1e-6;
}

// When a hit or a near miss is reported depends on the ticks, and so does its place among the other
// events.
bool is_same_flight(EventLog a, EventLog b) {
  const auto place_of = [](const Event& event) {
    return std::tuple(event.tag.pellet, event.kind == EventKind::kHit,
                      event.kind == EventKind::kNearMiss ? event.damage.target : kNobody);
  };
  for (EventLog* events : {&a, &b}) std::ranges::stable_sort(*events, {}, place_of);
  return std::ranges::equal(a, b, [](const Event& x, const Event& y) {
    return x.kind == y.kind && x.damage.target == y.damage.target &&
           distance(x.motion.position, y.motion.position) <= 1e-3;
  });
}

ShotReport explain(const Game& game, const ShotFacts& facts) {
  ShotReport report{to_scenario(game, facts), facts.fired, facts.names, facts.events};
  sort_by_pellet(report.events);
  report.is_reproduced =
      is_same_flight(fly(game, report, to_seconds(kReportHorizon)), report.events);
  finish(game, report);
  note_other_bodies(game, facts, report);
  note_deaths(game, facts, report);
  return report;
}

ShotReport explain(const Game& game, Scenario scenario) {
  scenario.shots.resize(1);
  std::erase_if(scenario.orders, [](const Order& order) { return order.shot != ShotId{0}; });
  ShotReport report{.scenario = std::move(scenario), .is_reproduced = true};
  report.events = fly(game, report, to_seconds(kReportHorizon));
  finish(game, report);
  return report;
}

}  // namespace truearc
