#include <algorithm>
#include <cmath>
#include <utility>

#include "server/inspect/shot_report.hpp"

namespace truearc {
namespace {

struct Place {
  Vec3 eye = kOutOfReach;
  double yaw = 0;
};

/// Which poses a shot meets at each age.
struct Timeline {
  Instant launch;
  Duration lag;
  Duration late;  ///< Its age when the match first ruled on it.
  Duration lag_lasts;

  [[nodiscard]] Instant pose_time(Duration age) const {
    return launch + age - (age <= lag_lasts ? lag : Duration{});
  }
  [[nodiscard]] Instant match_time(Duration age) const { return launch + std::max(age, late); }
};

/// One target's keyframes, which the shot sees through its timeline.
class TargetTimeline {
 public:
  explicit TargetTimeline(const Timeline& timeline) : timeline_(timeline) {}

  void add(const KeyframeSet& keyframe, const TargetKeyframe& target) {
    const Instant time = keyframe.time;
    left_at_ = target.has_left ? std::min(left_at_, keyframe.committed_at) : Instant::max();
    if (timeline_.launch - timeline_.lag > left_at_) return note_missing(keyframe.committed_at);
    // To a shot that was fired while it was away, it comes back out of nowhere.
    if (!is_there_ && !keyframes_.empty() && !target.is_teleport) teleports_.push_back(time);
    if (keyframes_.empty() || time <= timeline_.match_time({})) team = target.team;
    keyframes_.push_back({time, target});
    if (target.is_teleport) teleports_.push_back(time);
    is_there_ = true;
  }
  void note_missing(Instant committed_at) {
    if (std::exchange(is_there_, false)) removals_.push_back(committed_at);
  }

  /// A keyframe wherever its motion changes, with a teleport wherever the shot sees it jump.
  [[nodiscard]] std::vector<Keyframe> poses(Duration until) const {
    constexpr Duration kInstant{1};
    std::vector<Keyframe> poses;
    const auto add = [&](Duration age, const Place& place, bool is_teleport) {
      if (poses.empty() || age > poses.back().time)
        poses.push_back({age, place.eye, rotation_of({place.yaw}), is_teleport});
    };
    for (const Duration age : turning_points(until)) {
      const Place before = at(age - kInstant);
      const Place after = at(age);
      const bool jumps = !poses.empty() && distance(before.eye, after.eye) > 1e-4;
      if (jumps) add(age - kInstant, before, false);
      add(age, after, jumps);
    }
    return poses;
  }

  Team team = kNoTeam;

 private:
  struct Sample {
    Instant time;
    TargetKeyframe target;
  };

  [[nodiscard]] std::set<Duration> turning_points(Duration until) const {
    std::set<Duration> ages{Duration{}, until};
    const auto add = [&](Duration age) {
      if (age > Duration{} && age < until) ages.insert(age);
    };
    const auto& [launch, lag, late, lag_lasts] = timeline_;
    add(std::min(lag_lasts, until) + Duration{1});
    for (const Sample& keyframe : keyframes_) {
      const Duration age = keyframe.time - launch;
      if (age + lag <= lag_lasts) add(age + lag);
      if (age > lag_lasts || keyframe.target.is_teleport) add(age);
    }
    for (const Instant removal : removals_) add(removal - launch);
    return ages;
  }

  [[nodiscard]] Place at(Duration age) const {
    const Instant time = timeline_.pose_time(age);
    const Instant now = timeline_.match_time(age);
    const auto is_rewound_through = [&](Instant teleport) {
      return time < teleport && teleport <= now;
    };
    const auto next = std::ranges::upper_bound(keyframes_, time, {}, &Sample::time);
    if (next == keyframes_.begin() || std::ranges::any_of(teleports_, is_rewound_through))
      return {};
    const Sample& from = *(next - 1);
    const auto is_gone = [&](Instant removal) {
      const auto back = std::ranges::upper_bound(teleports_, removal);
      return removal <= now && (back == teleports_.end() || time < *back);
    };
    if (std::ranges::any_of(removals_, is_gone)) return {};

    const Place start{eye_of(from.target.place), degrees_of(from.target.place[3])};
    if (next == keyframes_.end() || next->target.is_teleport) return start;
    const double share = to_seconds(time - from.time) / to_seconds(next->time - from.time);
    const double turn = std::remainder(degrees_of(next->target.place[3]) - start.yaw, 360);
    return {lerp(start.eye, eye_of(next->target.place), share), start.yaw + turn * share};
  }

  Timeline timeline_;
  std::vector<Sample> keyframes_;
  std::vector<Instant> teleports_;
  std::vector<Instant> removals_;
  Instant left_at_ = Instant::max();
  bool is_there_ = false;
};

Timeline timeline_of(const Game& game, const FiredShot& fired) {
  const Shot& shot = fired.shot;
  const Rewind rewind = game.rules.weapon(shot.launch.weapon).rewind;
  const int rate = game.tick_rate;
  std::int64_t tick = fired.tick;
  while (tick_end(tick, rate) < shot.time) ++tick;
  return {shot.time, rewind == Rewind::kNone ? Duration{} : shot.lag,
          tick_end(tick - 1, rate) - shot.time,
          rewind == Rewind::kCatchUp ? tick_end(tick, rate) - shot.time : Duration::max()};
}

std::vector<ScriptedTarget> targets_of(const Game& game, const ShotFacts& facts) {
  const Timeline timeline = timeline_of(game, facts.fired);
  std::map<TargetId, TargetTimeline> tracks;
  for (const KeyframeSet& keyframe : facts.keyframes) {
    for (auto& [id, track] : tracks) {
      if (!std::ranges::binary_search(keyframe.targets, id, {}, &TargetKeyframe::id))
        track.note_missing(keyframe.committed_at);
    }
    for (const TargetKeyframe& target : keyframe.targets)
      tracks.try_emplace(target.id, timeline).first->second.add(keyframe, target);
  }
  // A history that has only just begun may have seen a target be hit, and none of its keyframes.
  for (const Event& event : facts.events) {
    for (const TargetId id :
         {event.damage.target, event.contact.value_or(Contact{}).collider.target}) {
      if (id != kNobody) tracks.try_emplace(id, timeline);
    }
  }
  // A little longer, so that a target is still under way when the shot ends in it.
  double last_age = 0;
  for (const Event& event : facts.events) last_age = std::max(last_age, event.motion.age);
  const bool is_over = std::ranges::count_if(facts.events, &Event::is_ending) ==
                       game.rules.weapon(facts.fired.shot.launch.weapon).pellets;
  const Duration until = is_over ? from_seconds(last_age + 0.01) : kReportHorizon;

  std::vector<ScriptedTarget> targets;
  targets.reserve(tracks.size());
  for (const auto& [id, track] : tracks)
    targets.push_back({id, track.team, game.player, track.poses(until)});
  return targets;
}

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
          targets_of(game, facts),
          switches_of(game, facts)};
}

}  // namespace truearc
