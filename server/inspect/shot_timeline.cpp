#include "server/inspect/shot_timeline.hpp"

#include <algorithm>
#include <utility>

#include "server/inspect/resample.hpp"
#include "sim/world/target.hpp"

namespace truearc {
namespace {

constexpr Duration kInstant{1};
// Only a mover that stands still has a keyframe from longer before a shot, so its time can be cut
// to this, which a scenario can hold.
constexpr Duration kEarliestAge = -std::chrono::seconds{10};

/// From when shots meet a target that arrives at a time, as in `Target::arrive_at`. The difference
/// matters to a projectile that the target appears around.
Instant arrival_at(Instant time) { return time - from_seconds(kTimeTolerance); }

/// Which poses a shot meets at each age.
struct Timeline {
  Instant launch;
  Duration lag;
  Duration late;  ///< Its age when the match first ruled on it.
  Duration lag_lasts;
  Duration until;  ///< No later age matters.

  /// At an age, it meets the poses of this time plus that age.
  [[nodiscard]] Instant pose_origin(Duration age) const {
    return launch - (age <= lag_lasts ? lag : Duration{});
  }
  [[nodiscard]] Instant match_time(Duration age) const { return launch + std::max(age, late); }
};

Timeline timeline_of(const Game& game, const ShotFacts& facts) {
  const Shot& shot = facts.fired.shot;
  const Weapon& weapon = game.rules.weapon(shot.launch.weapon);
  const int rate = game.tick_rate;
  std::int64_t tick = facts.fired.tick;
  while (tick_end(tick, rate) < shot.time) ++tick;
  double last_age = 0;
  for (const Event& event : facts.events) last_age = std::max(last_age, event.motion.age);
  return {shot.time, weapon.rewind == Rewind::kNone ? Duration{} : shot.lag,
          tick_end(tick - 1, rate) - shot.time,
          weapon.rewind == Rewind::kCatchUp ? tick_end(tick, rate) - shot.time : Duration::max(),
          // A little longer, so that a target is still under way when the shot ends in it.
          is_over(facts.events) ? from_seconds(last_age + 0.01) : kReportHorizon};
}

/// Joins stretches of keyframes into one list by the shot's age. It keeps the keyframes whole, and
/// splits an interval only where one stretch gives way to the next.
class PoseSplicer {
 public:
  PoseSplicer(const Body& body, Duration until) : body_(body), until_(until) {}

  /// From one age to another, the shot meets `keyframes` at `origin` plus its age.
  void add(std::span<const Keyframe> keyframes, Instant origin, Duration from, Duration to) {
    const auto after = [&](Duration age) {
      return std::ranges::upper_bound(keyframes, origin + age, {}, &Keyframe::time);
    };
    const auto split_at = [&](Duration age) {
      const auto next = after(age);
      return keyframe_between(body_, next == keyframes.begin() ? *next : *(next - 1),
                              next == keyframes.end() ? keyframes.back() : *next, origin + age);
    };
    auto next = after(from);
    Keyframe first = poses_.empty() && next != keyframes.begin() ? *(next - 1) : split_at(from);
    first.is_teleport = !poses_.empty() && !is_same_pose(first, poses_.back());
    push(first, origin);
    for (; next != keyframes.end() && next->time < origin + to; ++next) push(*next, origin);
    if (to < until_) {
      push(split_at(to - kInstant), origin);
    } else if (next != keyframes.end()) {
      push(*next, origin);
    }
  }

  [[nodiscard]] std::vector<Keyframe> take() { return std::move(poses_); }

 private:
  static bool is_same_pose(const Keyframe& a, const Keyframe& b) {
    return std::tie(a.position, a.rotation, a.animation, a.seat) ==
           std::tie(b.position, b.rotation, b.animation, b.seat);
  }

  /// Of a run of keyframes in one pose, it keeps the first and the last.
  void push(Keyframe pose, Instant origin) {
    pose.time = std::max(pose.time - origin, kEarliestAge);
    const std::size_t count = poses_.size();
    if (count > 0 && pose.time <= poses_.back().time) return;
    if (count > 1 && !poses_.back().is_teleport && is_same_pose(pose, poses_.back()) &&
        is_same_pose(pose, poses_[count - 2]))
      poses_.pop_back();
    poses_.push_back(pose);
  }

  const Body& body_;
  Duration until_;
  std::vector<Keyframe> poses_;
};

/// A target from when the match added it until it removed it. A change of body begins another.
struct Stint {
  struct Sample {
    Instant time;
    const TargetKeyframe* target;

    [[nodiscard]] Keyframe keyframe() const {
      return keyframe_at(target->place, target->posture, time, target->is_teleport);
    }
  };
  struct Absence {
    Instant from;
    Instant to = Instant::max();
  };

  BodyId body{};
  Instant added{};
  Instant removed = Instant::max();
  Team team = kNoTeam;
  std::vector<Sample> samples;
  std::vector<Instant> teleports;
  /// When the match had it as having left before the time that the shooter saw.
  std::vector<Absence> absences;
  bool has_left = false;

  void add(const Timeline& timeline, const KeyframeSet& set, const TargetKeyframe& target) {
    if (samples.empty() || set.committed_at <= timeline.match_time({})) team = target.team;
    samples.push_back({set.time, &target});
    if (target.is_teleport) teleports.push_back(set.time);
    if (std::exchange(has_left, target.has_left) == target.has_left) return;
    if (has_left && timeline.launch - timeline.lag > set.committed_at)
      absences.push_back({set.committed_at});
    if (!has_left && !absences.empty())
      absences.back().to = std::min(absences.back().to, set.committed_at);
  }

  /// No shot is rewound to before a target was added, or through a teleport.
  [[nodiscard]] bool can_be_met(const Timeline& timeline, Duration age) const {
    const Instant time = timeline.pose_origin(age) + age;
    const Instant now = timeline.match_time(age);
    const auto is_rewound_through = [&](Instant jump) {
      return time < arrival_at(jump) && jump <= now;
    };
    const auto is_away = [&](const Absence& away) { return away.from <= now && now < away.to; };
    return added <= time && now < removed && std::ranges::none_of(teleports, is_rewound_through) &&
           std::ranges::none_of(absences, is_away);
  }

  /// Adds each age at which `can_be_met` may change.
  void add_turning_points(const Timeline& timeline, std::set<Duration>& ages) const {
    const auto add = [&](Instant time) {
      if (time == Instant::max()) return;
      ages.insert({time - timeline.launch, time - timeline.launch + timeline.lag});
    };
    for (const Instant time : {added, removed}) add(time);
    for (const Instant time : teleports) {
      add(arrival_at(time));
      add(time);
    }
    for (const auto& [from, to] : absences) {
      add(from);
      add(to);
    }
  }
};

/// A target's stints, and the body that it has in the scenario.
struct Track {
  std::vector<Stint> stints;
  BodyId body = kPlayerBody;
  Team team = kNoTeam;
};

/// Rebuilds the targets as one shot met them.
class TargetTracks {
 public:
  TargetTracks(const Game& game, const ShotFacts& facts)
      : game_(game), timeline_(timeline_of(game, facts)) {
    auto death = facts.deaths.begin();
    const auto add_deaths_before = [&](Instant time) {
      for (; death != facts.deaths.end() && death->time < time; ++death) add(*death);
    };
    for (const KeyframeSet& set : facts.keyframes) {
      add_deaths_before(set.committed_at);
      add(set, &set == facts.keyframes.data());
    }
    add_deaths_before(Instant::max());
    for (auto& [id, track] : tracks_) choose_body(track, {});
    // Backwards, so that the first touch has the last word. A history that has only just begun may
    // have seen a target be hit, and none of its keyframes.
    for (std::size_t index = facts.events.size(); index-- > 0;) {
      const Event& event = facts.events[index];
      const TargetId touched = event.contact.value_or(Contact{}).collider.target;
      for (const TargetId id : {event.damage.target, touched}) {
        if (id != kNobody) choose_body(tracks_[id], from_seconds(event.motion.age));
      }
    }
  }

  [[nodiscard]] std::vector<ScriptedTarget> targets() const {
    std::vector<ScriptedTarget> targets;
    targets.reserve(tracks_.size());
    for (const auto& [id, track] : tracks_)
      targets.push_back({id, track.team, game_.body(track.body), poses_of(track)});
    return targets;
  }

  [[nodiscard]] std::optional<Instant> removal_of(TargetId id) const {
    const auto track = tracks_.find(id);
    if (track == tracks_.end() || track->second.stints.empty()) return std::nullopt;
    const Instant removed = track->second.stints.back().removed;
    return removed < timeline_.match_time(timeline_.until) ? std::optional(removed) : std::nullopt;
  }

 private:
  /// What the shot sees of a target over some ages.
  struct View {
    const Stint* stint = nullptr;  ///< Null while it is out of reach.
    Instant origin{};
    std::set<TargetId> vehicles_in_reach;

    friend bool operator==(const View&, const View&) = default;
  };

  void add(const KeyframeSet& set, bool is_first) {
    const std::vector<TargetKeyframe>& targets = *set.targets;
    const Instant added = is_first ? kDistantPast : arrival_at(set.committed_at);
    for (auto& [id, track] : tracks_) {
      Stint& stint = track.stints.back();
      const auto found = std::ranges::lower_bound(targets, id, {}, &TargetKeyframe::id);
      if (found == targets.end() || found->id != id || found->posture.body != stint.body)
        stint.removed = std::min(stint.removed, set.committed_at);
    }
    for (const TargetKeyframe& target : targets) {
      std::vector<Stint>& stints = tracks_[target.id].stints;
      if (stints.empty() || stints.back().removed != Instant::max())
        stints.push_back({target.posture.body, added});
      stints.back().add(timeline_, set, target);
    }
  }

  void add(const Death& death) {
    const auto track = tracks_.find(death.target);
    if (track == tracks_.end()) return;
    Stint& stint = track->second.stints.back();
    stint.removed = std::min(stint.removed, death.time);
  }

  /// Takes the body that the target has at an age, or else the next that it gets.
  void choose_body(Track& track, Duration age) const {
    const auto stint =
        std::ranges::upper_bound(track.stints, timeline_.match_time(age), {}, &Stint::removed);
    if (stint == track.stints.end()) return;
    track.body = stint->body;
    track.team = stint->team;
  }

  [[nodiscard]] const Stint* stint_met(const Track& track, Duration age) const {
    const auto met = std::ranges::find_if(track.stints, [&](const Stint& stint) {
      return stint.body == track.body && stint.can_be_met(timeline_, age);
    });
    return met == track.stints.end() ? nullptr : &*met;
  }

  /// The vehicles that a target ever sits in, and those that they sit in.
  [[nodiscard]] std::set<TargetId> vehicles_under(const Track& rider) const {
    std::set<TargetId> vehicles;
    for (std::vector<const Track*> open{&rider}; !open.empty();) {
      const Track& track = *open.back();
      open.pop_back();
      for (const Stint& stint : track.stints) {
        for (const Stint::Sample& sample : stint.samples) {
          const TargetId id = sample.target->posture.vehicle;
          if (tracks_.contains(id) && vehicles.insert(id).second) open.push_back(&tracks_.at(id));
        }
      }
    }
    return vehicles;
  }

  [[nodiscard]] View view_at(const Track& track, const std::set<TargetId>& vehicles,
                             Duration age) const {
    View view{stint_met(track, age)};
    if (view.stint == nullptr) return view;
    view.origin = timeline_.pose_origin(age);
    for (const TargetId id : vehicles) {
      if (stint_met(tracks_.at(id), age) != nullptr) view.vehicles_in_reach.insert(id);
    }
    return view;
  }

  /// Every target of a room has a keyframe at each of its times.
  [[nodiscard]] std::optional<Keyframe> keyframe_of(TargetId id, Instant time) const {
    const auto track = tracks_.find(id);
    if (track == tracks_.end()) return std::nullopt;
    for (const Stint& stint : track->second.stints) {
      const auto sample = std::ranges::lower_bound(stint.samples, time, {}, &Stint::Sample::time);
      if (sample != stint.samples.end() && sample->time == time) return sample->keyframe();
    }
    return std::nullopt;
  }

  /// A vehicle that is out of reach would take its riders along, so they are keyed outside it.
  void leave_hidden_vehicles(Keyframe& pose, const View& view) const {
    for (std::size_t depth = 0; pose.seat.is_taken(); ++depth) {
      if (view.vehicles_in_reach.contains(pose.seat.vehicle)) return;
      const auto vehicle = keyframe_of(pose.seat.vehicle, pose.time);
      if (!vehicle || depth == kMaxVehicleDepth) {
        pose = {.time = pose.time, .position = kOutOfReach, .is_teleport = true};
        return;
      }
      dismount(pose, *vehicle);
    }
  }

  /// The keyframes that bear on a view's ages.
  [[nodiscard]] std::vector<Keyframe> keyframes_in(const View& view, Duration from,
                                                   Duration to) const {
    if (view.stint == nullptr) return {{.position = kOutOfReach}};
    const std::vector<Stint::Sample>& samples = view.stint->samples;
    auto sample = std::ranges::upper_bound(samples, view.origin + from, {}, &Stint::Sample::time);
    if (sample != samples.begin()) --sample;
    std::vector<Keyframe> keyframes;
    for (; sample != samples.end(); ++sample) {
      Keyframe pose = sample->keyframe();
      unwrap_joints(game_.body(view.stint->body), keyframes.empty() ? nullptr : &keyframes.back(),
                    pose);
      const bool changes_seat =
          !keyframes.empty() && pose.seat.vehicle != (sample - 1)->target->posture.vehicle;
      pose.is_teleport = pose.is_teleport || changes_seat;
      leave_hidden_vehicles(pose, view);
      keyframes.push_back(pose);
      if (pose.time >= view.origin + to) break;
    }
    return keyframes;
  }

  [[nodiscard]] std::vector<Keyframe> poses_of(const Track& track) const {
    const std::set<TargetId> vehicles = vehicles_under(track);
    std::set<Duration> ages{Duration{}, timeline_.lag_lasts, timeline_.until};
    for (const Stint& stint : track.stints) stint.add_turning_points(timeline_, ages);
    for (const TargetId id : vehicles) {
      for (const Stint& stint : tracks_.at(id).stints) stint.add_turning_points(timeline_, ages);
    }

    PoseSplicer splicer(game_.body(track.body), timeline_.until);
    Duration from{};
    View view = view_at(track, vehicles, kInstant);
    for (auto age = ages.upper_bound(from); from < timeline_.until; ++age) {
      View next = view_at(track, vehicles, *age + kInstant);
      if (next == view && *age < timeline_.until) continue;
      splicer.add(keyframes_in(view, from, *age), view.origin, from, *age);
      from = *age;
      view = std::move(next);
    }
    return splicer.take();
  }

  const Game& game_;
  Timeline timeline_;
  std::map<TargetId, Track> tracks_;
};

}  // namespace

std::vector<ScriptedTarget> targets_by_age(const Game& game, const ShotFacts& facts) {
  return TargetTracks(game, facts).targets();
}

std::vector<ObjectMove> moves_by_age(const Game& game, const ShotFacts& facts) {
  const Timeline timeline = timeline_of(game, facts);
  const Duration caught_up =
      timeline.lag == Duration{} ? Duration{} : std::min(timeline.lag_lasts, timeline.until);
  const Body rigid;
  std::vector<ObjectMove> moves;
  for (const auto& [mover, poses] : facts.moves) {
    std::vector<Keyframe> keyframes(poses.size());
    std::ranges::transform(poses, keyframes.begin(), keyframe_of);
    PoseSplicer splicer(rigid, timeline.until);
    if (caught_up > Duration{})
      splicer.add(keyframes, timeline.launch - timeline.lag, {}, caught_up);
    if (caught_up < timeline.until)
      splicer.add(keyframes, timeline.launch, caught_up, timeline.until);
    keyframes = splicer.take();
    keyframes.insert(keyframes.begin(), keyframes.front())->time = kDistantPast;
    for (const Keyframe& keyframe : keyframes) moves.push_back({mover, object_pose_of(keyframe)});
  }
  return moves;
}

std::optional<Instant> removal_of(const Game& game, const ShotFacts& facts, TargetId target) {
  return TargetTracks(game, facts).removal_of(target);
}

bool has_returned(const Game& game, const ShotFacts& facts, const Death& death, double age) {
  const Instant time = timeline_of(game, facts).pose_origin(from_seconds(age)) + from_seconds(age);
  return std::ranges::any_of(facts.keyframes, [&](const KeyframeSet& set) {
    return death.time < set.committed_at && set.committed_at <= time &&
           std::ranges::binary_search(*set.targets, death.target, {}, &TargetKeyframe::id);
  });
}

const Body* body_at_age(const Game& game, const ShotFacts& facts, TargetId target, double age) {
  if (facts.keyframes.empty()) return nullptr;
  const Instant now = timeline_of(game, facts).match_time(from_seconds(age));
  const auto next = std::ranges::upper_bound(facts.keyframes, now, {}, &KeyframeSet::committed_at);
  const auto& targets = *(next == facts.keyframes.begin() ? next : next - 1)->targets;
  const auto found = std::ranges::find(targets, target, &TargetKeyframe::id);
  return found == targets.end() ? nullptr : &game.body(found->posture.body);
}

}  // namespace truearc
