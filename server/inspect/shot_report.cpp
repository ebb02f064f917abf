#include "server/inspect/shot_report.hpp"

#include <algorithm>
#include <utility>

#include "sim/flight/motion.hpp"
#include "sim/world/target.hpp"

namespace truearc {
namespace {

// The path is sampled at the flight's own steps, between which it is straight.
constexpr int kSampleRate = static_cast<int>(kStepsPerSecond);
// Each narrows the search by a third. These leave a step's 15 m known to a few microns.
constexpr int kSearchRounds = 36;

void sort_by_pellet(EventLog& events) {
  std::ranges::stable_sort(events, {}, [](const Event& event) { return event.tag.pellet; });
}

/// Flies the scenario, and fills in the paths. Returns its events.
EventLog fly(const Game& game, ShotReport& report, double horizon) {
  const Shot& shot = report.scenario.shots.front();
  Match match(game, {.tick_rate = kSampleRate});
  TickCommands commands{
      .targets = report.scenario.targets, .switches = report.scenario.switches, .shots = {shot}};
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

/// A target's keyframes, and the search for a path's nearest approach to it.
class ApproachSearch {
 public:
  ApproachSearch(const ScriptedTarget& target, double launch_time, double radius)
      : target_(target.id, target.body, target.poses.front()),
        launch_time_(launch_time),
        radius_(radius),
        best_{target.id} {
    for (const Keyframe& pose : target.poses) ensure(target_.add_pose(pose), "its poses are valid");
  }

  // Over one straight segment, the distance to one capsule falls and then rises.
  void consider(const PathSegment& segment) {
    const Vec3 start = segment.from.position - pose_at(segment.from).origin;
    const Vec3 end = segment.to.position - pose_at(segment.to).origin;
    if (length(nearest_on_segment({}, start, end)) - target_.outer_reach() - radius_ >
        std::min(best_.gap, kNearMiss))
      return;
    for (std::size_t part = 0; part < target_.body().parts.size(); ++part) {
      double low = 0;
      double high = 1;
      for (int round = 0; round < kSearchRounds; ++round) {
        const double third = (high - low) / 3;
        if (gap(segment.at(low + third), part) < gap(segment.at(high - third), part)) {
          high -= third;
        } else {
          low += third;
        }
      }
      const Motion nearest = segment.at((low + high) / 2);
      if (gap(nearest, part) >= best_.gap) continue;
      best_ = {target_.id(), id_at<PartId>(part), gap(nearest, part),
               nearest.age,  nearest.position,    pose_at(nearest)};
    }
  }

  void note_hit(const Event& hit) {
    if (!best_.is_hit)
      best_ = {target_.id(),        hit.contact->sub_shape, 0,   hit.motion.age,
               hit.motion.position, pose_at(hit.motion),    true};
  }

  [[nodiscard]] const Approach& best() const { return best_; }

 private:
  [[nodiscard]] Transform pose_at(const Motion& motion) const {
    return target_.interval_at(launch_time_ + motion.age).pose_at(launch_time_ + motion.age);
  }
  [[nodiscard]] double gap(const Motion& motion, std::size_t part) const {
    const Vec3 point = pose_at(motion).local_point(motion.position);
    return std::max(target_.body().parts[part].shape.distance_to(point) - radius_, 0.0);
  }

  Target target_;
  double launch_time_;
  double radius_;
  Approach best_;
};

Approach approach_to(const ScriptedTarget& target, const ShotReport& report, double radius) {
  const Shot& shot = report.scenario.shots.front();
  ApproachSearch search(target, to_seconds(shot.time), radius);
  for (const Event& event : report.events) {
    if (event.kind == EventKind::kHit && event.damage.target == target.id) search.note_hit(event);
  }
  if (target.id == shot.shooter || search.best().is_hit) return search.best();
  for (const std::vector<Motion>& path : report.paths) {
    for (std::size_t i = 1; i < path.size(); ++i) {
      if (path[i].position != path[i - 1].position) search.consider({path[i - 1], path[i]});
    }
  }
  return search.best();
}

/// Also drops from the scenario the targets that had no part in the report.
void find_approaches(const Game& game, ShotReport& report) {
  const Shot& shot = report.scenario.shots.front();
  const double radius = game.rules.weapon(shot.launch.weapon).collision_radius();
  std::vector<ScriptedTarget> kept;
  for (const ScriptedTarget& target : report.scenario.targets) {
    const Approach approach = approach_to(target, report, radius);
    const bool is_damaged = std::ranges::any_of(report.events, [&](const Event& event) {
      return event.damage.target == target.id ||
             (event.contact && event.contact->collider.target == target.id);
    });
    if (approach.gap <= kNearMiss) report.approaches.push_back(approach);
    if (approach.gap <= kNearMiss || is_damaged || target.id == shot.shooter ||
        target.id == shot.launch.lock)
      kept.push_back(target);
  }
  report.scenario.targets = std::move(kept);
  std::ranges::stable_sort(report.approaches, {},
                           [](const Approach& a) { return std::pair(!a.is_hit, a.gap); });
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
  find_approaches(game, report);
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
