#include "server/inspect/shot_report.hpp"

#include <algorithm>
#include <utility>

#include "server/inspect/shot_timeline.hpp"
#include "sim/flight/motion.hpp"

namespace truearc {
namespace {

// The path is sampled at the flight's own steps, between which it is straight.
constexpr int kSampleRate = static_cast<int>(kStepsPerSecond);

void sort_by_pellet(EventLog& events) {
  std::ranges::stable_sort(events, {}, [](const Event& event) { return event.tag.pellet; });
}

/// Flies the scenario, and fills in the paths. Returns its events.
EventLog fly(const Game& game, ShotReport& report, double horizon) {
  const Shot& shot = report.scenario.shots.front();
  Match match(game, {.tick_rate = kSampleRate});
  TickCommands commands{.targets = report.scenario.targets,
                        .switches = report.scenario.switches,
                        .shots = {shot},
                        .moves = report.scenario.moves};
  for (ObjectSwitch& change : commands.switches) {
    change.tick = ((change.tick - 1) * kSampleRate + game.tick_rate - 1) / game.tick_rate + 1;
  }
  ensure(!apply_commands(commands, match), "an explained shot is valid");

  report.paths.assign(game.rules.weapon(shot.launch.weapon).pellets, {});
  EventLog events;
  std::vector<ProjectileState> states;
  while (match.projectiles() > 0 && to_seconds(match.now() - shot.time) < horizon) {
    const std::size_t earlier = events.size();
    match.step(events);
    for (const Event& event : std::span(events).subspan(earlier)) {
      if (event.damage.target == kNobody) report.paths[event.tag.pellet].push_back(event.motion);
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

/// An event's impulse is what it took from the projectile, since the `enter` if there was one.
std::vector<Layer> layers_of(const EventLog& events, double mass) {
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
                      length(velocity + event.impulse / mass), length(velocity)});
    if (event.kind != EventKind::kBreak) entry = nullptr;
  }
  return layers;
}

void finish(const Game& game, ShotReport& report) {
  const Weapon& weapon = game.rules.weapon(report.scenario.shots.front().launch.weapon);
  report.has_ended = std::ranges::count_if(report.events, &Event::is_ending) == weapon.pellets;
  report.layers = layers_of(report.events, weapon.mass);
  const ApproachFinder finder(game, report.scenario, report.events, report.paths);
  report.approaches = finder.targets();
  report.movers = finder.movers();
  drop_bystanders(report);
}

}  // namespace

// When a hit is reported depends on the ticks, and so does its place among the other events.
bool is_same_flight(EventLog a, EventLog b) {
  const auto is_hit = [](const Event& event) { return event.kind == EventKind::kHit; };
  for (EventLog* events : {&a, &b}) {
    sort_by_pellet(*events);
    std::stable_partition(events->begin(), events->end(), is_hit);
  }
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
  return report;
}

ShotReport explain(const Game& game, Scenario scenario) {
  scenario.shots.resize(1);
  ShotReport report{.scenario = std::move(scenario), .is_reproduced = true};
  report.events = fly(game, report, to_seconds(kReportHorizon));
  finish(game, report);
  return report;
}

}  // namespace truearc
