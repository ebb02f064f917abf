#include <algorithm>
#include <cmath>

#include "server/inspect/shot_report.hpp"
#include "server/inspect/shot_timeline.hpp"

namespace truearc {
namespace {

// In ticks. A tick's end is rounded to the nanosecond, and may so lie just past a whole number.
constexpr double kTickRounding = 1e-6;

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

/// `origin` is the room's time at the scenario's time 0.
std::vector<ObjectSwitch> switches_of(const Game& game, const ShotFacts& facts, Instant origin) {
  std::set<ObjectId> absent = facts.absent;
  std::vector<ObjectSwitch> later;
  for (const auto& [object, is_present, time] : facts.changes) {
    if (time > to_seconds(facts.fired.shot.time)) {
      const double ticks = (time - to_seconds(origin)) * game.tick_rate - kTickRounding;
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

/// When an order took effect. One that came late turned the shot only from then on, and ended it no
/// further back than the shot could be taken.
Instant effective_time(const Game& game, const ShotFacts& facts, const OrderRecord& given) {
  const Shot& shot = facts.fired.shot;
  const Instant arrival = tick_end(given.tick - 1, game.tick_rate);
  const Instant asked = given.order.time;
  if (asked > arrival || given.tick == facts.fired.tick) return asked;
  if (given.order.kind == OrderKind::kSteer) return arrival + from_seconds(2 * kTimeTolerance);
  Instant first = arrival;
  for (const Event& event : facts.events) {
    const Instant time = shot.time + from_seconds(event.motion.age);
    if (event.is_ending() && time >= asked - Duration{1}) first = std::min(first, time);
  }
  return std::max(first, asked);
}

void delay_poses(Scenario& scenario, Duration delay) {
  for (ScriptedTarget& target : scenario.targets) {
    for (Keyframe& pose : target.poses) pose.time += delay;
  }
  for (auto& [mover, pose] : scenario.moves) {
    if (pose.time != kDistantPast) pose.time += delay;
  }
}

}  // namespace

Scenario to_scenario(const Game& game, const ShotFacts& facts) {
  const Shot& shot = facts.fired.shot;
  const TargetId lock = shot.launch.lock;
  // A lock that only went out of reach would draw the shot after it.
  const bool homes = lock != kNobody && game.rules.weapon(shot.launch.weapon).homing > 0;
  const std::optional<Instant> lock_lost = homes ? removal_of(game, facts, lock) : std::nullopt;
  const Instant origin = facts.reset_tick || lock_lost
                             ? std::chrono::floor<std::chrono::seconds>(shot.time)
                             : shot.time;
  const auto tick_from = [&](Instant start) {
    return std::llround(to_seconds(start - origin) * game.tick_rate) + 1;
  };
  // What the room did before it first ruled on a late shot holds for that shot's whole flight.
  const Instant first_ruled = std::max(tick_end(facts.fired.tick - 1, game.tick_rate), shot.time);

  Scenario scenario{{{ShotId{0},
                      shot.shooter,
                      shot.launch,
                      shot.time - origin,
                      shot.seed,
                      shot.team,
                      {},
                      shot.spread}},
                    targets_by_age(game, facts),
                    switches_of(game, facts, origin),
                    moves_by_age(game, facts)};
  delay_poses(scenario, shot.time - origin);
  for (const OrderRecord& given : facts.orders) {
    scenario.orders.push_back(
        {ShotId{0}, given.order.kind, effective_time(game, facts, given) - origin, given.order.at});
  }
  if (lock_lost)
    scenario.removals.push_back({lock, *lock_lost <= first_ruled ? 1 : tick_from(*lock_lost)});
  if (!facts.reset_tick) return scenario;
  const Instant reset = tick_end(*facts.reset_tick - 1, game.tick_rate);
  const bool has_flown = *facts.reset_tick > facts.fired.tick && reset > shot.time;
  if (!has_flown) scenario.shots.front().time = {};
  scenario.resets.push_back(has_flown ? tick_from(reset) : 1);
  return scenario;
}

}  // namespace truearc
